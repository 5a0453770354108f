package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** A topic of this name exists with other settings, or under a name that differs only by case. */
public final class TopicExists extends OrdoException {
    TopicExists(Problem problem) {
        super(problem);
    }
}
