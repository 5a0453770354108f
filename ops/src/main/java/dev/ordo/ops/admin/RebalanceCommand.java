package dev.ordo.ops.admin;

import dev.ordo.client.Ordo;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.RebalanceRequest;
import dev.ordo.protocol.RebalanceStatus;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ordo cluster rebalance}. */
@Command(name = "rebalance", description = "Spread replicas and leaders evenly, and set how quickly replicas move.")
public final class RebalanceCommand implements Runnable {
    @Option(
            names = "--copy-rate",
            paramLabel = "SIZE|unlimited|default",
            description = "What each broker may receive in a second, for all moves from now on.")
    @Nullable
    String copyRate;

    @Option(names = "--max-moves", paramLabel = "N", description = "How many shards may move at once, from now on.")
    @Nullable
    Integer maxMoves;

    @Mixin
    Waiting waiting = new Waiting();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    private final Terminal terminal;

    public RebalanceCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        try (Ordo ordo = cluster.connect(terminal)) {
            RebalanceStatus status = ordo.maintenance().rebalance(new RebalanceRequest(copyRate, maxMoves));
            if (waiting.isAsked()) {
                status = waiting.untilSettled(ordo, terminal);
            }
            if (cluster.json()) {
                terminal.printJson(status);
            } else if (status.active()) {
                terminal.say("Rebalancing: %s. Follow it with: ordo cluster status".formatted(Waiting.summary(status)));
            } else {
                terminal.say("Replicas and leaders are spread evenly.");
            }
        }
    }
}
