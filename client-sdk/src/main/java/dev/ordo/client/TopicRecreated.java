package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** The topic was deleted, and its name now belongs to another. Open it again with {@link Ordo#topic}. */
public final class TopicRecreated extends OrdoException {
    TopicRecreated(Problem problem) {
        super(problem);
    }
}
