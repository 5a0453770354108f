package dev.ordo.ops.faults.history;

import dev.ordo.protocol.Problem;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The operations of one run, and the anomalies that were plain as they happened. Thread-safe. */
public final class History {
    private final long originMicros = System.currentTimeMillis() * 1_000;
    private final long originNanos = System.nanoTime();
    private final AtomicInteger ids = new AtomicInteger();
    private final AtomicInteger producers = new AtomicInteger(Operation.Append.ATOMIC);
    /** By id, so that a repeat does not count again. */
    private final BitSet acknowledged = new BitSet();

    private final Set<PendingAppend> pending = ConcurrentHashMap.newKeySet();
    private final Queue<Operation> operations = new ConcurrentLinkedQueue<>();
    private final Map<Log, Long> lastAcknowledged = new ConcurrentHashMap<>();
    private final Map<String, Long> lastServed = new ConcurrentHashMap<>();
    private final Map<Log, Long> lengths = new ConcurrentHashMap<>();
    private final Map<Log, Long> starts = new ConcurrentHashMap<>();
    private final AtomicInteger sessions = new AtomicInteger();
    private final Map<Log, Integer> owners = new ConcurrentHashMap<>();
    private final Map<Exercise, Long> exercised = new ConcurrentHashMap<>();
    private final Map<Log, Long> suspects = new ConcurrentHashMap<>();
    private final Anomalies anomalies = new Anomalies();
    private volatile boolean calm;

    /** Microseconds since the epoch, to match the brokers' logs, but counted on the monotonic clock. */
    public long now() {
        return originMicros + (System.nanoTime() - originNanos) / 1_000;
    }

    public int newProducer() {
        return producers.incrementAndGet();
    }

    public int newSession() {
        return sessions.incrementAndGet();
    }

    /** Gives ids to records that are about to be sent. */
    public Batch newBatch(Log log, int count) {
        return new Batch(log, ids.getAndAdd(count), count);
    }

    public PendingAppend begin(String client, Batch batch, int producer, Terms terms) {
        PendingAppend append = new PendingAppend(this, client, batch, producer, terms);
        pending.add(append);
        return append;
    }

    void finish(PendingAppend append) {
        Operation.Append done = append.toOperation();
        add(done);
        pending.remove(append);
        done.verdicts().stream().filter(Verdict::acknowledged).forEach(this::acknowledge);
        if (done.grewTheLog()) {
            lastAcknowledged.merge(done.log(), done.start(), Math::max);
        }
        switch (done.remark()) {
            case DUPLICATE -> count(Exercise.KEYS_RECOGNISED);
            case KEY_REUSED -> count(Exercise.KEY_REUSES_REFUSED);
            case OFFSET_MISMATCH -> count(Exercise.CONFLICTS);
            case FENCED -> count(Exercise.FENCED_REFUSALS);
            case NONE, FIRST -> {
                if (done.grewTheLog() && done.terms().hasNextOffset()) {
                    count(Exercise.CONDITIONS_WON);
                }
            }
        }
    }

    private synchronized void acknowledge(Verdict verdict) {
        acknowledged.set(verdict.id(), verdict.nextId());
    }

    public void add(Operation operation) {
        operations.add(operation);
        lengths.merge(operation.log(), operation.provenLength(), Math::max);
        if (raisesStart(operation) && operation.log().shrinks()) {
            count(operation.log().equals(Log.CAPPED) ? Exercise.RETENTION_TRIMS : Exercise.TRIMS);
        }
        if (operation instanceof Operation.Delivery delivery) {
            Integer before = owners.put(delivery.log(), delivery.session());
            if (before != null && before != delivery.session()) {
                count(Exercise.HAND_OVERS);
            }
        }
        if (operation.served()) {
            lastServed.merge(operation.client(), operation.start(), Math::max);
        }
    }

    private synchronized boolean raisesStart(Operation operation) {
        long before = provenStart(operation.log());
        return starts.merge(operation.log(), operation.provenStart(), Math::max) > before;
    }

    public void count(Exercise exercise) {
        exercised.merge(exercise, 1L, Long::sum);
    }

    public Map<Exercise, Long> exercised() {
        return Map.copyOf(exercised);
    }

    public List<String> notExercised() {
        return Stream.of(Exercise.values())
                .filter(exercise -> !exercised.containsKey(exercise))
                .map(Exercise::name)
                .toList();
    }

    public void report(Anomaly.Kind kind, String evidence) {
        long time = now();
        anomalies.add(kind, () -> evidence + " (at " + time + ")");
    }

    /** For as long as this is set, no broker has an excuse for any error. */
    public void expectCalm(boolean expected) {
        calm = expected;
    }

    /** An error that a fault would excuse. */
    public void setback(String client, Problem problem) {
        if (calm) {
            report(Anomaly.Kind.RESTART_NOTICED, client + " got " + problem);
        }
    }

    public Anomalies anomalies() {
        return anomalies;
    }

    public synchronized long acknowledgedRecords() {
        return acknowledged.cardinality();
    }

    /** Has readers ask for an offset that a broker can no longer read. Chance would seldom take them there. */
    public void suspect(Log log, long offset) {
        suspects.put(log, offset);
    }

    public Optional<Long> suspect(Log log) {
        return Optional.ofNullable(suspects.get(log));
    }

    public long provenLength(Log log) {
        return lengths.getOrDefault(log, 0L);
    }

    public long provenStart(Log log) {
        return starts.getOrDefault(log, 0L);
    }

    /** The logs that have acknowledged no append that began after this time. */
    public List<String> logsIdleSince(long time) {
        return Log.ALL.stream()
                .filter(log -> lastAcknowledged.getOrDefault(log, 0L) <= time)
                .map(Log::toString)
                .toList();
    }

    /** Of the clients that have ever been served. */
    public List<String> notServedSince(long time) {
        return lastServed.keySet().stream()
                .filter(client -> !servedSince(client, time))
                .toList();
    }

    public boolean servedSince(String client, long time) {
        return lastServed.getOrDefault(client, 0L) > time;
    }

    /** In the order in which they began, with the appends that never got an answer. Stop the clients first. */
    public List<Operation> operations() {
        List<Operation> all = new ArrayList<>(operations);
        pending.forEach(append -> all.add(append.toOperation()));
        all.sort(Comparator.comparingLong(Operation::start));
        return all;
    }

    /** One operation a line. */
    public void write(Path file) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (Operation operation : operations()) {
                out.append(operation.toString()).append('\n');
            }
        }
    }
}
