package dev.ordo.ops.admin;

import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.ShardOption;
import dev.ordo.ops.terminal.Terminal;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A verb of {@code ordo topic} that is about a log: a global topic, or a shard. */
abstract class LogCommand implements Runnable {
    final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = "The topic.")
    String name = "";

    @Mixin
    final ShardOption shard = new ShardOption();

    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    LogCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public final void run() {
        try (Ordo ordo = cluster.connect(terminal)) {
            run(ordo.topic(name));
        }
    }

    abstract void run(Topic topic);
}
