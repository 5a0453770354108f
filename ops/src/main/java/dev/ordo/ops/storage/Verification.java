package dev.ordo.ops.storage;

import dev.ordo.broker.inspect.DataInspection;
import dev.ordo.broker.inspect.Defect;
import dev.ordo.broker.inspect.StoredShard;
import dev.ordo.ops.terminal.Terminal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of {@code ordo storage verify}, as it is printed in JSON.
 *
 * @param backedUpAt in epoch milliseconds, if it is a backup
 * @param elsewhere the groups that only other brokers hold
 */
record Verification(
        boolean intact,
        int replicas,
        long journalBytes,
        long segmentBytes,
        List<Defect> findings,
        @Nullable Long backedUpAt,
        List<String> elsewhere) {
    private static final int MOST_NAMED = 10;

    /** As text, each finding is printed at once: a large directory takes a while. */
    static Verification print(DataInspection data, Terminal terminal, boolean json) {
        List<Defect> findings = new ArrayList<>();
        data.verify(defect -> {
            findings.add(defect);
            if (!json) {
                terminal.print(line(defect));
            }
        });
        long bytes = data.shards().stream().mapToLong(StoredShard::bytes).sum();
        Verification outcome = new Verification(
                findings.isEmpty(),
                data.replicaCount(),
                data.journalBytes(),
                bytes,
                findings,
                data.backedUpAt().map(Instant::toEpochMilli).orElse(null),
                data.groupsElsewhere());
        if (json) {
            terminal.printJson(outcome);
        } else {
            terminal.print(outcome.summary() + outcome.coverage(data.owner()));
        }
        return outcome;
    }

    private static String line(Defect defect) {
        String part = defect.shard() == null ? "the sequencer" : "shard " + defect.shard();
        String owner = defect.topic() == null ? "" : " (%s of topic '%s')".formatted(part, defect.topic());
        return defect.file() + ": " + defect.problem() + owner + "\n";
    }

    private String summary() {
        return "Checked the identity, %d bytes of journal and %s with %d bytes of segments: %s.\n"
                .formatted(
                        journalBytes,
                        count(replicas, "replica"),
                        segmentBytes,
                        intact ? "no damage" : count(findings.size(), "finding"));
    }

    /** Whoever keeps a backup must know whether it is enough. */
    private String coverage(String owner) {
        if (backedUpAt == null) {
            return "";
        }
        String named = String.join(", ", elsewhere.subList(0, Math.min(MOST_NAMED, elsewhere.size())));
        String more = elsewhere.size() > MOST_NAMED ? " and %d more".formatted(elsewhere.size() - MOST_NAMED) : "";
        return "%s, as of %s.\n%s.\n"
                .formatted(
                        owner,
                        Instant.ofEpochMilli(backedUpAt),
                        elsewhere.isEmpty()
                                ? "It holds every shard of the cluster"
                                : "It does not hold " + named + more + ": back up the brokers that do as well");
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
