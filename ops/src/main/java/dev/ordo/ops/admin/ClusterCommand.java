package dev.ordo.ops.admin;

import dev.ordo.client.Ordo;
import dev.ordo.client.OrdoException;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.ClusterStatus;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ordo cluster}. */
@Command(name = "cluster", description = "Look at the cluster, and rebalance it.")
public final class ClusterCommand {
    private static final int POLL_MILLIS = 250;

    /** A broker's verdict, or this command's own if there is no broker to give one. */
    record Health(boolean healthy, String verdict, List<String> problems) {}

    private final Terminal terminal;

    public ClusterCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** This command, with the verb that is a class of its own. */
    public CommandLine withRebalance() {
        return new CommandLine(this).addSubcommand(new RebalanceCommand(terminal));
    }

    @Command(name = "status", description = "Show the brokers, the moves, and whatever is wrong.")
    void status(@Mixin ClusterOptions cluster) {
        ClusterStatus status = ask(cluster);
        cluster.print(terminal, status, () -> ClusterText.status(status));
    }

    @Command(name = "health", description = "Give a verdict and its reasons. Exits with 0 only if all is well.")
    int health(
            @Option(names = "--wait", description = "Wait until all is well, for as long as --timeout.") boolean wait,
            @Mixin ClusterOptions cluster)
            throws InterruptedException {
        long start = System.nanoTime();
        Health health = examine(cluster);
        while (wait
                && !health.healthy()
                && System.nanoTime() - start < cluster.timeout().toNanos()) {
            Thread.sleep(POLL_MILLIS);
            health = examine(cluster);
        }
        Health last = health;
        cluster.print(terminal, last, () -> ClusterText.verdict("The cluster", last.verdict(), last.problems()));
        return last.healthy() ? 0 : Failure.FAILED;
    }

    private Health examine(ClusterOptions cluster) {
        try {
            ClusterStatus status = ask(cluster);
            return new Health(status.healthy(), status.verdict().jsonName(), status.problems());
        } catch (OrdoException e) {
            if (!e.problem().code().retriable()) {
                throw e; // A wrong token or URL says nothing about the cluster, and waiting will not mend it.
            }
            return new Health(false, "unreachable", List.of(e.problem().detail()));
        }
    }

    /** With a new client each time: one that has ever reached a broker would retry for the whole timeout. */
    private ClusterStatus ask(ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            return ordo.clusterStatus();
        }
    }
}
