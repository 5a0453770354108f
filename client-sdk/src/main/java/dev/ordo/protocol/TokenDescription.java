package dev.ordo.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All about a token but its secret. Times are epoch milliseconds.
 *
 * @param prefix what a topic's name must start with; empty for every topic
 * @param expiresAt null for a token that lasts until it is revoked
 */
public record TokenDescription(
        String name,
        List<Right> rights,
        String prefix,
        long createdAt,
        @Nullable Long expiresAt) {
    public boolean hasExpired(long nowMillis) {
        return expiresAt != null && expiresAt <= nowMillis;
    }
}
