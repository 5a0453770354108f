package dev.ordo.ops.faults.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.broker.order.Cut;
import dev.ordo.broker.shard.Length;
import dev.ordo.ops.faults.check.CutLog;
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
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What a stopped broker holds, by the classes under {@code ordo storage}. A running one would serve the leader's records. */
public final class StoppedBroker implements AutoCloseable {
    /** In a sequencer's state, by docs/formats.md. */
    private static final int START_POSITION = 9;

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

    /** What a start would find wrong with this file of that group. */
    public List<Finding> damage(String group, Path file) {
        List<Finding> findings = new ArrayList<>();
        replicaOf(group).orElseThrow().verify(findings::add);
        findings.removeIf(finding -> !finding.file().equals(file));
        return findings;
    }

    /** Up to the checkpoint, which after a clean stop is the end. Empty if the group is not placed here. */
    Optional<Replica> records(String group, Log log) {
        return replicaOf(group).map(ReplicaInspection::log).map(stored -> {
            long start = stored.startOffset();
            Run.Builder runs = new Run.Builder();
            forEachExcerpt(
                    stored,
                    start,
                    excerpt -> add(
                            runs,
                            log,
                            start,
                            new Span(excerpt.firstOffset(), excerpt.count(), excerpt.timestamp(), excerpt.payload())));
            return new Replica(id, log, start, runs.build());
        });
    }

    /** The same for a sequencer. Its log keeps cuts for a while after a trim, so the topic's start is in its state. */
    Optional<CutLog> cuts(String group) {
        return replicaOf(group).map(replica -> {
            long start = replica.state()
                    .map(state -> ByteBuffer.wrap(state).getLong(START_POSITION))
                    .orElse(0L);
            List<CutLog.Cut> cuts = new ArrayList<>();
            forEachExcerpt(replica.log(), start, excerpt -> {
                Cut cut = Cut.decode(excerpt.timestamp(), excerpt.payload());
                cuts.add(new CutLog.Cut(cut.timestamp(), recordsIn(cut.before()), recordsIn(cut.after())));
            });
            return new CutLog(id, start, cuts);
        });
    }

    private static List<Long> recordsIn(List<Length> shards) {
        return shards.stream().map(Length::records).toList();
    }

    private static void forEachExcerpt(LogInspection log, long from, Consumer<Excerpt> action) {
        for (long next = from; next < log.nextOffset(); ) {
            for (Excerpt excerpt : log.read(next, 1 << 20)) {
                action.accept(excerpt);
                next = excerpt.nextOffset();
            }
        }
    }

    private Optional<ReplicaInspection> replicaOf(String group) {
        List<ReplicaInspection> found = replicas.stream()
                .filter(replica -> replica.group().equals(group))
                .toList();
        if (found.size() > 1) {
            throw new IllegalStateException("broker %d has %d replicas of %s".formatted(id, found.size(), group));
        }
        return found.stream().findAny();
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
