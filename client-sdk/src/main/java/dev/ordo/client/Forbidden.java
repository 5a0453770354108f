package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** The token lacks the right to do this. */
public final class Forbidden extends OrdoException {
    Forbidden(Problem problem) {
        super(problem);
    }
}
