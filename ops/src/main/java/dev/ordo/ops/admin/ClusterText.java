package dev.ordo.ops.admin;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.ordo.ops.terminal.Table;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ClusterStatus;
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
        return verdict(subject, status.verdict().jsonName(), status.problems()) + "\n" + brokers(status.brokers());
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
