package dev.ordo.broker.security;

import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Secrets;
import java.nio.file.Path;

/** The token of {@code --admin-token-file}. It is no part of the metadata, so it works before a cluster has formed. */
public final class AdminToken {
    private static final int MIN_LENGTH = 16;

    private final String secret;
    private final Caller caller;

    public AdminToken(String secret) {
        this.secret = secret;
        this.caller = Caller.admin(Gate.hash(secret));
    }

    static AdminToken parse(Path file, String text) {
        String secret = Secrets.tokenIn(text, file.toString());
        if (secret.length() < MIN_LENGTH) {
            throw ProblemException.invalid(
                    "the token in %s could be guessed; use %d or more random characters, as from: openssl rand -hex 32"
                            .formatted(file, MIN_LENGTH));
        }
        return new AdminToken(secret);
    }

    String secret() {
        return secret;
    }

    Caller caller() {
        return caller;
    }
}
