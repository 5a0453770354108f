package dev.ordo.ops.faults.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.ops.faults.check.Replica;
import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Run;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import dev.ordo.raft.ReplicaInspection;
import dev.ordo.storage.Finding;
import dev.ordo.storage.StoppedDirectory;
import dev.ordo.storage.journal.JournalInspection;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.LogInspection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** What a stopped broker holds, by the classes under {@code ordo storage}. A running one would serve the leader's records. */
public final class StoppedBroker implements AutoCloseable {
    private final int id;
    private final StoppedDirectory directory;
    private final JournalInspection journal;
    private final List<ReplicaInspection> replicas;

    public StoppedBroker(BrokerProcess broker) {
        id = broker.id();
        directory = StoppedDirectory.open(broker.directory());
        journal = directory.journal();
        replicas = ReplicaInspection.all(directory, journal);
    }

    public List<Finding> damage() {
        List<Finding> findings = new ArrayList<>(journal.findings());
        directory.verify(findings::add);
        replicas.forEach(replica -> replica.verify(findings::add));
        return findings;
    }

    /** What a start would find wrong with this file of that log. */
    public List<Finding> damage(UUID topicId, Log log, Path file) {
        List<Finding> findings = new ArrayList<>();
        replicaOf(topicId, log).verify(findings::add);
        findings.removeIf(finding -> !finding.file().equals(file));
        return findings;
    }

    public Path folderOf(UUID topicId, Log log) {
        ReplicaInspection replica = replicaOf(topicId, log);
        return directory.root().resolve("replicas").resolve(replica.group() + "-r" + replica.number());
    }

    /** Up to the checkpoint, which after a clean stop is the end. */
    public Replica read(UUID topicId, Log log) {
        LogInspection stored = replicaOf(topicId, log).log();
        Run.Builder runs = new Run.Builder();
        for (long next = stored.startOffset(); next < stored.nextOffset(); ) {
            for (Excerpt excerpt : stored.read(next, 1 << 20)) {
                add(
                        runs,
                        log,
                        next,
                        new Span(excerpt.firstOffset(), excerpt.count(), excerpt.timestamp(), excerpt.payload()));
                next = excerpt.nextOffset();
            }
        }
        return new Replica(id, log, stored.startOffset(), runs.build());
    }

    private ReplicaInspection replicaOf(UUID topicId, Log log) {
        String group = "shard-" + topicId + "-" + log.shard();
        List<ReplicaInspection> found = replicas.stream()
                .filter(replica -> replica.group().equals(group))
                .toList();
        if (found.size() != 1) {
            throw new IllegalStateException("broker %d has %d replicas of %s".formatted(id, found.size(), log));
        }
        return found.get(0);
    }

    private static void add(Run.Builder runs, Log log, long from, Span span) {
        for (RecordCursor record = new RecordCursor(span); record.next(); ) {
            if (record.offset() < from) {
                continue;
            }
            String key = text(record, record.keyOffset(), record.keyLength());
            String value = text(record, record.valueOffset(), record.valueLength());
            runs.add(record.offset(), Content.identify(log, key, value, record.headers()), span.timestamp());
        }
    }

    private static String text(RecordCursor record, int offset, int length) {
        return length < 0 ? null : new String(record.array(), offset, length, UTF_8);
    }

    @Override
    public void close() {
        directory.close();
    }
}
