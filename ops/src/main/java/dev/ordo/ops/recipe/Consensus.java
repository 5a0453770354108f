package dev.ordo.ops.recipe;

import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import java.util.List;
import java.util.function.Consumer;

/** Everyone appends a proposal, and decides on the first record. */
final class Consensus implements Recipe {
    static final List<String> PROPOSALS = List.of("amber", "blue", "green", "red", "white");

    /** Returns the same proposal to all who ever call it on this topic, and waits for none of them. */
    static String decide(Topic topic, String proposal) {
        topic.append(List.of(Event.of(proposal)));
        // Not From.earliest(): after a trim, that would be another record, where this fails.
        try (Reader reader = topic.read(From.offset(0))) {
            return String.valueOf(reader.untilTail().iterator().next().valueAsString());
        }
    }

    @Override
    public void run(Topic topic, Consumer<String> say) {
        List<String> decisions = Recipe.atOnce(PROPOSALS.size(), i -> {
            say.accept("member %d proposes %s".formatted(i, PROPOSALS.get(i)));
            return decide(topic, PROPOSALS.get(i));
        });
        say.accept("the members decide: " + decisions);
    }
}
