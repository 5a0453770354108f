package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** An earlier append had this idempotency key, and other records. Nothing was written. */
public final class KeyReused extends OrdoException {
    KeyReused(Problem problem) {
        super(problem);
    }
}
