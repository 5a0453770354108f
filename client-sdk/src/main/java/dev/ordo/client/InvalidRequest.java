package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** A name, URL, setting or record is not acceptable, or is too large. Nothing was written. */
public final class InvalidRequest extends OrdoException {
    InvalidRequest(Problem problem) {
        super(problem);
    }
}
