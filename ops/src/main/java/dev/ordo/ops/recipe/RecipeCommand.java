package dev.ordo.ops.recipe;

import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.Ordering;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ordo recipe}. */
@Command(name = "recipe", description = "Run an example of what one order makes possible, on a topic of its own.")
public final class RecipeCommand implements Callable<Integer> {
    private static final String NAMES = "state-machine, consensus, ledger or single-writer";
    static final Map<String, Recipe> RECIPES = Map.of(
            "state-machine", new ReplicatedBalance(),
            "consensus", new Consensus(),
            "ledger", new Ledger(),
            "single-writer", new SingleWriter());

    private final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = NAMES + ".")
    String name = "";

    @Option(
            names = "--ordering",
            paramLabel = "ORDERING",
            description = "global, the default; or sharded, on which the replicas of state-machine differ.")
    Ordering ordering = Ordering.GLOBAL;

    @Option(names = "--shards", paramLabel = "N", description = "Default: 1 if global, and 3 if sharded.")
    @Nullable
    Integer shards;

    @Option(names = "--keep", description = "Keep the topic, which is otherwise deleted at the end.")
    boolean keep;

    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    public RecipeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Recipe recipe = RECIPES.get(name);
        if (recipe == null) {
            throw Failure.usage("there is no recipe '%s': choose %s".formatted(name, NAMES));
        }
        if (ordering == Ordering.SHARDED && !(recipe instanceof ReplicatedBalance)) {
            throw Failure.usage(name + " needs one order, which a sharded topic lacks: leave out --ordering");
        }
        TopicSpec spec = ordering == Ordering.GLOBAL ? TopicSpec.global() : TopicSpec.sharded(Balance.COMMANDS.size());
        try (Ordo ordo = cluster.connect(terminal)) {
            Topic topic = ordo.createTopic(
                    "recipe-%s-%s".formatted(name, UUID.randomUUID()), shards == null ? spec : spec.withShards(shards));
            try {
                recipe.run(topic, this::print);
            } finally {
                if (keep) {
                    terminal.say("The records are in topic " + topic.name());
                } else {
                    ordo.deleteTopic(topic.name());
                }
            }
        }
        return 0;
    }

    private synchronized void print(String line) {
        cluster.print(terminal, Map.of("line", line), () -> line + "\n");
    }
}
