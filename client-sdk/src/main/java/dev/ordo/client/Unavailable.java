package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** The cluster was out of reach, leaderless, overloaded or full for as long as the caller would wait. */
public final class Unavailable extends OrdoException {
    Unavailable(Problem problem) {
        super(problem);
    }
}
