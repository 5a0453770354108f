package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** A write may or may not have happened. Only reading the log can tell; sending it anew may write it twice. */
public final class OutcomeUnknown extends OrdoException {
    OutcomeUnknown(Problem problem) {
        super(problem);
    }
}
