package dev.ordo.ops.admin;

import dev.ordo.ops.terminal.Table;
import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.Retention;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.Units;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Topics and their logs as people read them. A setting has the name of its option. */
final class TopicText {
    private TopicText() {}

    static String summary(List<TopicDescription> topics) {
        Table table = new Table("topic", "ordering", "shards", "replicas");
        topics.forEach(topic -> table.add(topic.name(), topic.ordering().jsonName(), topic.shards(), topic.replicas()));
        return table.text();
    }

    static String settings(TopicDescription topic) {
        Retention retention = topic.retention();
        BatchSettings batch = topic.batch();
        Table table = new Table("topic", topic.name());
        table.add("id", topic.id());
        table.add("ordering", topic.ordering().jsonName());
        table.add("shards", topic.shards());
        table.add("replicas", topic.replicas());
        table.add("retention-max-age", retention.maxAge() == null ? "none" : Units.formatDuration(retention.maxAge()));
        table.add(
                "retention-max-bytes", retention.maxBytes() == null ? "none" : Units.formatSize(retention.maxBytes()));
        table.add("idempotency-window", Units.formatDuration(topic.idempotencyWindow()));
        table.add("batch-linger-ms", batch.lingerMs());
        table.add("batch-max-records", batch.maxRecords());
        table.add("batch-max-bytes", Units.formatSize(batch.maxBytes()));
        return table.text();
    }

    static String bounds(List<LogBounds> logs) {
        Table table = tableOfLogs("shard");
        logs.forEach(log -> addLog(table, log, log.shard()));
        return table.text();
    }

    static String placement(TopicDescription topic, List<LogBounds> logs) {
        TopicDescription.Sequencer sequencer = topic.sequencer();
        if (sequencer != null) {
            return brokersOf(topic, sequencer) + "\n" + boundsOfWhole(logs.get(0));
        }
        Table table = tableOfLogs("shard", "leader", "replicas");
        for (TopicDescription.Placement shard : topic.placement()) {
            LogBounds log = shard.shard() < logs.size() ? logs.get(shard.shard()) : new LogBounds(shard.shard(), null);
            addLog(table, log, shard.shard(), Objects.toString(shard.leader(), "none"), shard.replicas());
        }
        return table.text();
    }

    /** The shards of a global topic have no offsets of their own to show. */
    private static String brokersOf(TopicDescription topic, TopicDescription.Sequencer sequencer) {
        Table table = new Table("shard", "leader", "replicas");
        topic.placement()
                .forEach(shard -> table.add(shard.shard(), Objects.toString(shard.leader(), "none"), shard.replicas()));
        table.add("sequencer", Objects.toString(sequencer.leader(), "none"), sequencer.replicas());
        return table.text();
    }

    private static String boundsOfWhole(LogBounds log) {
        Table table = tableOfLogs();
        addLog(table, log);
        return table.text();
    }

    private static Table tableOfLogs(String... first) {
        return new Table(
                Stream.concat(Stream.of(first), LogBounds.HEADING.stream()).toArray(String[]::new));
    }

    private static void addLog(Table table, LogBounds log, Object... first) {
        table.add(Stream.concat(Stream.of(first), log.cells()).toArray());
    }
}
