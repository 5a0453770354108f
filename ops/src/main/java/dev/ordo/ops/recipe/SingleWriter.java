package dev.ordo.ops.recipe;

import dev.ordo.client.Condition;
import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.Fenced;
import dev.ordo.client.From;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import java.util.List;
import java.util.function.Consumer;

/** A standby takes over from a writer that only seemed dead, and no invoice number is skipped or used twice. */
final class SingleWriter implements Recipe {
    /** Counts in memory, which is right only for as long as nobody else writes. */
    static final class Invoicer {
        private final Topic topic;
        private final long epoch;
        private long lastNumber;

        /** Takes the log over. */
        Invoicer(Topic topic) {
            this.topic = topic;
            // The fence comes first: were the state read before it, the old writer could add to it unseen.
            epoch = topic.fence().epoch();
            try (Reader reader = topic.read(From.last(1))) {
                for (Entry entry : reader.untilTail()) {
                    lastNumber = Long.parseLong(String.valueOf(entry.valueAsString()));
                }
            }
        }

        /** Throws {@link Fenced} once another has taken over. After any failure, only a new takeover knows the count. */
        long issue() {
            topic.append(List.of(Event.of(Long.toString(lastNumber + 1))), Condition.epoch(epoch));
            return ++lastNumber;
        }
    }

    @Override
    public void run(Topic topic, Consumer<String> say) {
        Invoicer first = new Invoicer(topic);
        say.accept("the first writer issues invoice " + first.issue());
        say.accept("the first writer issues invoice " + first.issue());

        Invoicer standby = new Invoicer(topic);
        say.accept("the first writer stalls, and the standby takes over with epoch " + standby.epoch);
        say.accept("the standby issues invoice " + standby.issue());
        try {
            say.accept("the first writer issues invoice " + first.issue());
        } catch (Fenced replaced) {
            say.accept("the first writer wakes, and is fenced off by epoch " + replaced.epoch());
        }
        say.accept("the standby issues invoice " + standby.issue());
    }
}
