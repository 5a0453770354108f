package dev.ordo.ops.storage;

import dev.ordo.broker.inspect.DataInspection;
import dev.ordo.broker.inspect.Defect;
import dev.ordo.broker.inspect.StoredShard;
import dev.ordo.ops.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;

/** The outcome of {@code ordo storage verify}, as it is printed in JSON. */
record Verification(boolean intact, int replicas, long segmentBytes, List<Defect> findings) {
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
        Verification outcome = new Verification(findings.isEmpty(), data.replicaCount(), bytes, findings);
        if (json) {
            terminal.printJson(outcome);
        } else {
            terminal.print(outcome.summary());
        }
        return outcome;
    }

    private static String line(Defect defect) {
        String owner =
                defect.topic() == null ? "" : " (shard %d of topic '%s')".formatted(defect.shard(), defect.topic());
        return defect.file() + ": " + defect.problem() + owner + "\n";
    }

    private String summary() {
        return "Checked the identity, the journal and %s with %d bytes of segments: %s.\n"
                .formatted(
                        count(replicas, "replica"),
                        segmentBytes,
                        intact ? "no damage" : count(findings.size(), "finding"));
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
