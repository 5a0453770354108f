package dev.ordo.ops.admin;

import dev.ordo.client.Ordo;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Table;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.ClusterStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ordo cluster}. */
@Command(name = "cluster", description = "Look at the cluster.")
public final class ClusterCommand {
    private final Terminal terminal;

    public ClusterCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "status", description = "Show the brokers, and whatever is wrong.")
    void status(@Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            ClusterStatus status = ordo.clusterStatus();
            cluster.print(terminal, status, () -> text(status));
        }
    }

    private static String text(ClusterStatus status) {
        StringBuilder text = new StringBuilder();
        text.append(status.clusterId() == null ? "The cluster" : "Cluster " + status.clusterId());
        text.append(status.healthy() ? " is healthy.\n" : " is not healthy:\n");
        status.problems().forEach(problem -> text.append("  - ").append(problem).append('\n'));
        Table brokers = new Table("broker", "state", "url", "version");
        status.brokers().forEach(broker -> brokers.add(broker.id(), broker.state(), broker.url(), broker.version()));
        return text + "\n" + brokers.text();
    }
}
