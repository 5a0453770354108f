package dev.ordo.ops.admin;

import dev.ordo.client.Ordo;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Confirmation;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.RebalanceStatus;
import dev.ordo.protocol.TopicDescription;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ordo broker}. */
@Command(name = "broker", description = "Take a broker out of service, for a while or for good.")
public final class BrokerCommand {
    private static final String ID = "The broker's id, as ordo cluster status shows it.";
    private static final int NAMED_TOPICS = 5;

    private final Terminal terminal;

    public BrokerCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "drain", description = "Have a broker give up every lead, so that it can be stopped.")
    void drain(
            @Parameters(paramLabel = "ID", description = ID) int id,
            @Mixin Waiting waiting,
            @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            RebalanceStatus status = ordo.maintenance().drain(id);
            warnOfFragileTopics(ordo, id);
            if (waiting.isAsked()) {
                status = waiting.until(ordo, terminal, "Draining", now -> isDrained(now, id));
            }
            report(
                    cluster,
                    status,
                    waiting.isAsked()
                            ? "Broker %d is drained. When it is back in service: ordo broker undrain %d"
                                    .formatted(id, id)
                            : "Broker %d is draining. Follow it with: ordo cluster status".formatted(id));
        }
    }

    @Command(name = "undrain", description = "Let a broker lead again, or call off its decommission.")
    void undrain(@Parameters(paramLabel = "ID", description = ID) int id, @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            report(cluster, ordo.maintenance().undrain(id), "Broker %d is in service.".formatted(id));
        }
    }

    @Command(
            name = "decommission",
            description = "Move a broker's replicas away, and remove it from the cluster for good.")
    void decommission(
            @Parameters(paramLabel = "ID", description = ID) int id,
            @Mixin Waiting waiting,
            @Mixin Confirmation confirmation,
            @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            confirmation.require(terminal, "removes broker %d from the cluster for good".formatted(id));
            RebalanceStatus status = ordo.maintenance().decommission(id);
            if (waiting.isAsked()) {
                waiting.until(
                        ordo, terminal, "Decommissioning", now -> find(now, id).isEmpty());
                // A status may be that of a broker which is behind. This answer is confirmed.
                status = ordo.maintenance().decommission(id);
            }
            report(
                    cluster,
                    status,
                    status.decommissioning().contains(id)
                            ? "Broker %d is being decommissioned. Follow it with: ordo cluster status".formatted(id)
                            : "Broker %d is decommissioned. Its data directory can be deleted.".formatted(id));
        }
    }

    private void warnOfFragileTopics(Ordo ordo, int id) {
        List<String> names = ordo.listTopics().stream()
                .filter(topic -> topic.replicas() < 3)
                .filter(topic -> topic.placement().stream()
                        .anyMatch(shard -> shard.replicas().contains(id)))
                .map(TopicDescription::name)
                .toList();
        if (!names.isEmpty()) {
            terminal.warn("topics of fewer than 3 replicas will be unavailable while broker %d is stopped: %s%s"
                    .formatted(
                            id,
                            String.join(", ", names.subList(0, Math.min(NAMED_TOPICS, names.size()))),
                            names.size() > NAMED_TOPICS ? ", ..." : ""));
        }
    }

    /** One that is down leads nothing, and one that is decommissioned is drained on the way. */
    private static boolean isDrained(ClusterStatus status, int id) {
        return find(status, id).stream()
                .allMatch(broker -> Set.of("drained", "down").contains(broker.state())
                        || Integer.valueOf(0).equals(broker.leaders()));
    }

    private static Optional<BrokerStatus> find(ClusterStatus status, int id) {
        return status.brokers().stream().filter(broker -> broker.id() == id).findFirst();
    }

    private void report(ClusterOptions cluster, RebalanceStatus status, String message) {
        if (cluster.json()) {
            terminal.printJson(status);
        } else {
            terminal.say(message);
        }
    }
}
