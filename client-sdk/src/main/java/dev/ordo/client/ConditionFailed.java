package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** The log did not end where {@link Condition#nextOffset} expected. Nothing was written. */
public final class ConditionFailed extends OrdoException {
    ConditionFailed(Problem problem) {
        super(problem);
    }

    /** Where the log ended when it refused the append. */
    public long nextOffset() {
        return number("next_offset");
    }
}
