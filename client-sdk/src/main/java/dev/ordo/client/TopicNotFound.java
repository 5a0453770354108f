package dev.ordo.client;

import dev.ordo.protocol.Problem;

/** There is no such topic. Appending never creates one. */
public final class TopicNotFound extends OrdoException {
    TopicNotFound(Problem problem) {
        super(problem);
    }
}
