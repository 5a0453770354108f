package dev.ordo.ops.admin;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.ordo.ops.terminal.Table;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.RebalanceStatus;
import java.util.List;

/** The cluster, for a person to read. */
final class ClusterText {
    private ClusterText() {}

    static String verdict(String subject, String verdict, List<String> problems) {
        return "%s is %s%s\n".formatted(subject, verdict, problems.isEmpty() ? "." : ":")
                + problems.stream().map(problem -> "  - " + problem + "\n").collect(joining());
    }

    static String status(ClusterStatus status) {
        String subject = status.clusterId() == null ? "The cluster" : "Cluster " + status.clusterId();
        RebalanceStatus rebalance = status.rebalance();
        return verdict(subject, status.verdict().jsonName(), status.problems())
                + "\n"
                + brokers(status.brokers())
                + (rebalance != null && rebalance.active() ? "\n" + moves(rebalance) : "");
    }

    private static String moves(RebalanceStatus rebalance) {
        StringBuilder text = new StringBuilder("Moves: %d under way, %d to come. Copy rate: %s.\n"
                .formatted(rebalance.moves().size(), rebalance.pending(), rebalance.copyRate()));
        rebalance
                .waitingFor()
                .forEach(reason -> text.append("  - ").append(reason).append('\n'));
        Table table = new Table("moving", "from", "to", "records copied");
        for (RebalanceStatus.Move move : rebalance.moves()) {
            table.add(
                    move.topic().isEmpty() ? move.shard() : move.topic() + "/" + move.shard(),
                    move.from(),
                    move.to(),
                    move.copiedRecords() + " of " + move.totalRecords());
        }
        return rebalance.moves().isEmpty() ? text.toString() : text + "\n" + table.text();
    }

    private static String brokers(List<BrokerStatus> brokers) {
        Table table = new Table("broker", "state", "rack", "url", "version", "replicas", "leaders");
        for (BrokerStatus broker : brokers) {
            table.add(
                    broker.id(),
                    broker.state(),
                    requireNonNullElse(broker.rack(), "none"),
                    broker.url(),
                    broker.version(),
                    requireNonNullElse(broker.replicas(), "?"),
                    requireNonNullElse(broker.leaders(), "?"));
        }
        return table.text();
    }
}
