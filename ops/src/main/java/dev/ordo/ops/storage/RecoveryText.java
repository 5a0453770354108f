package dev.ordo.ops.storage;

import dev.ordo.broker.backup.RecoveryReport;
import dev.ordo.broker.backup.RecoveryReport.Part;
import dev.ordo.broker.backup.RecoveryReport.TopicReport;
import dev.ordo.ops.terminal.Table;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A recovery's report for people: where each log ends, then all that is known to be lost, and then what to do. */
final class RecoveryText {
    private static final String GROUPS = "groups";
    private static final String SEQUENCER = "sequencer";

    private RecoveryText() {}

    static String of(RecoveryReport report, Path data) {
        String losses = losses(report).map(line -> line + "\n").collect(Collectors.joining());
        return "%s\n%s%s".formatted(tails(report), losses.isEmpty() ? "" : losses + "\n", nextSteps(report, data));
    }

    private static String tails(RecoveryReport report) {
        Table table = new Table("topic", "shard", "start_offset", "next_offset", "last_record", "source");
        for (TopicReport topic : report.topics()) {
            for (Part part : topic.parts()) {
                if (!part.shard().equals(GROUPS)) {
                    table.add(
                            topic.name(),
                            part.shard(),
                            part.startOffset(),
                            part.nextOffset(),
                            part.lastTimestamp() == null ? "-" : Instant.ofEpochMilli(part.lastTimestamp()),
                            Objects.requireNonNullElse(part.source(), "NONE"));
                }
            }
        }
        return table.text();
    }

    private static Stream<String> losses(RecoveryReport report) {
        List<String> lines = new ArrayList<>();
        for (TopicReport topic : report.topics()) {
            topic.parts().forEach(part -> addLosses(topic, part, lines));
            if (topic.renumberedFrom() != null) {
                lines.add("Renumbered: from offset %d on, the records of topic '%s' may have had other offsets."
                        .formatted(topic.renumberedFrom(), topic.name()));
            }
            topic.rewinds()
                    .forEach(rewind -> lines.add("Rewound: group '%s' in shard %d of topic '%s', from offset %d to %d."
                            .formatted(rewind.group(), rewind.shard(), topic.name(), rewind.from(), rewind.to())));
        }
        report.deleted().forEach(name -> lines.add("Left out: topic '%s', which was being deleted.".formatted(name)));
        report.unknown()
                .forEach(id -> lines.add(
                        "Left out: topic %s, which is newer than the metadata. ordo storage dump prints its records."
                                .formatted(id)));
        if (report.salvagedMetadata()) {
            lines.add("Salvaged: a source's metadata is damaged. Check the latest changes to topics and tokens.");
        }
        return lines.stream();
    }

    private static void addLosses(TopicReport topic, Part part, List<String> lines) {
        String what = switch (part.shard()) {
            case GROUPS -> "the committed offsets";
            case SEQUENCER -> "the order";
            default -> "shard " + part.shard();
        };
        String title = "%s of topic '%s'".formatted(what, topic.name());
        if (part.source() == null) {
            lines.add("Missing: no source holds %s. If another broker or backup does, recover again with it too."
                    .formatted(title));
        }
        if (part.salvaged()) {
            lines.add("Salvaged: damage in %s may hide the latest changes to %s.".formatted(part.source(), title));
        }
        part.damaged()
                .forEach(range -> lines.add("Damaged: no source can read offsets %d to %d in %s."
                        .formatted(range.damagedOffset(), range.nextOffset() - 1, title)));
    }

    private static String nextSteps(RecoveryReport report, Path data) {
        String alters = report.topics().stream()
                .filter(topic -> topic.formerReplicas() > 1)
                .map(topic -> "  ordo topic alter %s --replicas %d\n".formatted(topic.name(), topic.formerReplicas()))
                .collect(Collectors.joining());
        return """
                %s is now broker %d of the new cluster %s. Whatever followed these offsets is lost.
                Start it with ordo server --id %2$d and that --data, and then let empty brokers join it.
                """.formatted(data, report.brokerId(), report.clusterId())
                + (alters.isEmpty() ? "" : "Each topic has one replica. Once they have joined, run:\n" + alters);
    }
}
