package dev.ordo.client;

import dev.ordo.protocol.Right;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a new token may do, as in {@code TokenSpec.of(Right.READ).onPrefix("orders.")}.
 *
 * @param rights one or more
 * @param prefix what a topic's name must start with; empty for every topic
 * @param lifetime null for a token that lasts until it is revoked
 */
public record TokenSpec(
        List<Right> rights, String prefix, @Nullable Duration lifetime) {
    /** These rights on every topic, until the token is revoked. */
    public static TokenSpec of(Right... rights) {
        return new TokenSpec(List.of(rights), "", null);
    }

    /** This spec for only the topics whose names start so. */
    public TokenSpec onPrefix(String start) {
        return new TokenSpec(rights, start, lifetime);
    }

    /** This spec for a token that expires. */
    public TokenSpec expiringIn(Duration time) {
        return new TokenSpec(rights, prefix, time);
    }
}
