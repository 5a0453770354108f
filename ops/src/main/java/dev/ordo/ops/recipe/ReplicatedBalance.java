package dev.ordo.ops.recipe;

import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Reader;
import dev.ordo.client.Replica;
import dev.ordo.client.Topic;
import dev.ordo.protocol.Ordering;
import java.util.List;
import java.util.function.Consumer;

/** Three replicas of a {@link Balance}, to which three producers each send one of its commands, all at once. */
final class ReplicatedBalance implements Recipe {
    private static final int REPLICAS = Balance.COMMANDS.size();
    private static final int ROUNDS = 3;

    @Override
    public void run(Topic topic, Consumer<String> say) {
        List<Long> amounts = topic.ordering() == Ordering.GLOBAL ? inOneOrder(topic, say) : byShard(topic, say);
        say.accept("the replicas %s: %s"
                .formatted(amounts.stream().distinct().count() == 1 ? "agree" : "differ", amounts));
    }

    /** Nobody can tell which order the commands will get, but it is the same for all. */
    private static List<Long> inOneOrder(Topic topic, Consumer<String> say) {
        List<Replica.Saved<Long>> saved = Recipe.atOnce(REPLICAS, i -> {
            Balance balance = new Balance(Balance.OPENING);
            String command = Balance.COMMANDS.get(i);
            try (Replica<Long> replica = Replica.start(topic, balance)) {
                for (int round = 0; round < ROUNDS; round++) {
                    long after = replica.submit(Event.of(command)).join();
                    say.accept("replica %d: %s makes %d".formatted(i, command, after));
                }
                return replica.save(balance::amount);
            }
        });
        // Each has stopped at a different place in the log. It now comes back, as after a restart.
        return Recipe.atOnce(REPLICAS, i -> {
            Balance balance = new Balance(saved.get(i).state());
            try (Replica<Long> replica = Replica.resume(topic, saved.get(i).cursor(), balance)) {
                replica.catchUp();
                return replica.read(balance::amount);
            }
        });
    }

    /**
     * Shards have no order among them: a reader gets first whichever answers first. So as not to leave that to chance,
     * each replica here hears from a different shard first.
     */
    private static List<Long> byShard(Topic topic, Consumer<String> say) {
        Recipe.atOnce(
                REPLICAS, i -> topic.shard(i % topic.shards()).append(List.of(Event.of(Balance.COMMANDS.get(i)))));
        return Recipe.atOnce(REPLICAS, i -> {
            Balance balance = new Balance(Balance.OPENING);
            for (int turn = 0; turn < topic.shards(); turn++) {
                try (Reader reader = topic.shard((i + turn) % topic.shards()).read(From.earliest())) {
                    reader.untilTail()
                            .forEach(command -> say.accept("replica %d: %s makes %d"
                                    .formatted(i, command.valueAsString(), balance.apply(command))));
                }
            }
            return balance.amount();
        });
    }
}
