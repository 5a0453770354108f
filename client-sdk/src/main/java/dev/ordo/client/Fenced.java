package dev.ordo.client;

import dev.ordo.protocol.Problem;

/**
 * The write lacked the epoch that is in force, so nothing was written. It is no {@link ConditionFailed}: another writer
 * has taken over, and trying again will not help.
 */
public final class Fenced extends OrdoException {
    Fenced(Problem problem) {
        super(problem);
    }

    /** The epoch that was in force, or 0 if there was no fence. */
    public long epoch() {
        return number("epoch");
    }
}
