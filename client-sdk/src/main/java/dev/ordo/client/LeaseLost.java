package dev.ordo.client;

import dev.ordo.protocol.Problem;

/**
 * From a commit: a shard had changed hands, and nothing was committed; poll on. From a poll: another consumer has joined
 * under this one's member name.
 */
public final class LeaseLost extends OrdoException {
    LeaseLost(Problem problem) {
        super(problem);
    }
}
