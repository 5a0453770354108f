package dev.ordo.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a caller may do.
 *
 * @param secured whether the broker asks for tokens; if not, anyone is an admin
 * @param name the token's
 * @param expiresAt epoch milliseconds, or null
 */
public record WhoAmI(
        boolean secured,
        @Nullable String name,
        List<Right> rights,
        String prefix,
        @Nullable Long expiresAt) {}
