package dev.ordo.broker.security;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Right;
import dev.ordo.protocol.TokenDescription;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Whoever sent a request, as far as a token shows it.
 *
 * @param hash that of the token's secret
 * @param ticketEnd when the ticket expires, for a caller who showed one in the token's place
 */
public record Caller(
        String hash, TokenDescription token, @Nullable Long ticketEnd) {
    /** The caller of a broker that asks for no tokens. */
    public static final Caller ANYONE = admin("");

    /** A caller who has shown no token. */
    public static final Caller NOBODY = new Caller("", new TokenDescription("nobody", List.of(), "", 0, null), null);

    /** No stored token can have this name. */
    static final String ADMIN_NAME = "_admin";

    static Caller admin(String hash) {
        return new Caller(hash, new TokenDescription(ADMIN_NAME, List.of(Right.ADMIN), "", 0, null), null);
    }

    /** Whether the caller may know that this topic exists. */
    public boolean sees(String topic) {
        return !token.rights().isEmpty() && topic.startsWith(token.prefix());
    }

    public boolean seesAllTopics() {
        return sees("");
    }

    /** Whether the caller may do this, on the topics that it sees. */
    public boolean meets(Need need) {
        return switch (need) {
            case NOTHING -> true;
            case TOKEN, DESCRIBE -> !token.rights().isEmpty();
            case MONITOR -> has(Right.MONITOR);
            case READ -> has(Right.READ);
            case WRITE -> has(Right.WRITE);
            case ADMIN -> has(Right.ADMIN);
            case CLUSTER_ADMIN -> has(Right.ADMIN) && seesAllTopics();
        };
    }

    /** Says the same whether or not the topic exists, and does not name it: a stream may have given only its id. */
    public ProblemException forbidden(Need need) {
        String needed = switch (need) {
            case NOTHING, TOKEN, DESCRIBE -> "any right on this topic";
            case MONITOR -> "the monitor or read right on this topic";
            case READ -> "the read right on this topic";
            case WRITE -> "the write right on this topic";
            case ADMIN -> "the admin right on this topic";
            case CLUSTER_ADMIN -> "the admin right on all topics";
        };
        return new ProblemException(
                ErrorCode.FORBIDDEN,
                "this needs %s, and token '%s' has %s on %s; use another token"
                        .formatted(
                                needed,
                                token.name(),
                                token.rights().stream().map(Right::toString).collect(Collectors.joining(" and ")),
                                seesAllTopics() ? "all topics" : "topics that start with '" + token.prefix() + "'"));
    }

    private boolean has(Right needed) {
        for (Right right : token.rights()) {
            if (right.includes(needed)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return token.name();
    }
}
