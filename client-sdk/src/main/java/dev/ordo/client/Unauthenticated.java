package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** The token is missing, wrong, expired or revoked. The message says which. */
public final class Unauthenticated extends OrdoException {
    Unauthenticated(Problem problem) {
        super(problem);
    }
}
