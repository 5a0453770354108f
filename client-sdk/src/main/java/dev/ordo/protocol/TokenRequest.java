package dev.ordo.protocol;

import static dev.ordo.protocol.ProblemException.invalid;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /v1/tokens}.
 *
 * @param secret chosen by a client that wants to be able to repeat the request; otherwise the broker draws one
 */
public record TokenRequest(
        @Nullable String name,
        @Nullable List<Right> rights,
        @Nullable String prefix,
        @Nullable Duration expiresIn,
        @Nullable String secret) {
    private static final Pattern PREFIX = Pattern.compile("|[A-Za-z0-9][\\w.-]{0,199}");
    private static final Duration LONGEST = Duration.ofDays(36_500);

    /** Returns the name. A secret in its place is refused, so that it reaches no URL, list or log. */
    public static String checkName(String name) {
        if (Secrets.isWellFormed(name)) {
            throw invalid("that is a token's secret; give its name, which `ordo token whoami` shows");
        }
        return TopicNames.check("token", name);
    }

    /** The token that this asks for. Throws {@code invalid_request}. */
    public TokenDescription describe(long nowMillis) {
        if (name == null) {
            throw invalid("'name' is missing; name the token after whoever will use it");
        }
        if (rights == null || rights.isEmpty() || rights.stream().anyMatch(Objects::isNull)) {
            throw invalid("'rights' must list some of monitor, read, write and admin, as in [\"read\", \"write\"]");
        }
        String start = Objects.requireNonNullElse(prefix, "");
        if (!PREFIX.matcher(start).matches()) {
            throw invalid(("no topic's name starts with '%s'; write the prefix plainly, with no wildcard,"
                            + " or leave it out for every topic")
                    .formatted(start));
        }
        if (expiresIn != null && (expiresIn.toMillis() < 1 || expiresIn.compareTo(LONGEST) > 0)) {
            throw invalid("'expires_in' must lie between 1ms and 100 years; leave it out for a token that lasts");
        }
        if (secret != null && !Secrets.isWellFormed(secret)) {
            throw invalid("'secret' must be ordo_ and 32 random bytes in hex; leave it out to have one drawn");
        }
        return new TokenDescription(
                checkName(name),
                rights.stream().distinct().sorted().toList(),
                start,
                nowMillis,
                expiresIn == null ? null : nowMillis + expiresIn.toMillis());
    }

    @Override
    public String toString() {
        return "TokenRequest[" + name + "]";
    }
}
