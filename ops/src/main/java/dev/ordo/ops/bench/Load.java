package dev.ordo.ops.bench;

import dev.ordo.ops.bench.Workload.Pace;
import dev.ordo.ops.terminal.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/**
 * Producers sending a workload to a topic. A run's clock stops only when every record is acknowledged and read, so
 * neither a deep producer buffer nor a reader left behind makes a system look faster.
 */
final class Load implements AutoCloseable {
    /** In bulk, one record in this many is timed. A clock read and a callback for each would be much of the load. */
    private static final int BULK_SAMPLE = 128;

    /** In bulk, sending pauses while the reader is this far behind. It exceeds any producer's buffer. */
    private static final long MAX_UNREAD_BYTES = 384L << 20;

    /** The buffers of more would not fit the driver's heap, so they are held to a quarter of that. */
    private static final int FEW_PRODUCERS = 8;

    private static final int USUAL_VALUE_BYTES = 16 << 10;

    private final BenchTopic topic;
    private final Service service;
    private final List<Service.Writer> writers;
    private final Payloads payloads;

    /** Counts of records are divided by this, or those of megabytes would make each step take seconds. */
    private final int largeBy;

    private final Recorder ackLatencies = new Recorder(3);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** One permit for each timed record that was answered. */
    private final Semaphore answers = new Semaphore(0);

    private int unanswered;
    private long sequence;

    Load(Service service, BenchTopic topic, Map<String, String> producerSettings) {
        this.topic = topic;
        this.service = service;
        payloads = new Payloads(topic.workload());
        largeBy = Math.max(1, topic.workload().valueBytes() / USUAL_VALUE_BYTES);
        sequence = topic.records();
        writers = Stream.generate(() -> service.writer(topic.name(), topic.workload(), producerSettings))
                .limit(topic.workload().producers())
                .toList();
    }

    BenchTopic topic() {
        return topic;
    }

    /** Reaches every shard, so that no run pays for connecting, finding leaders or opening a shard's first file. */
    void prime() throws InterruptedException {
        for (int i = 0; i < topic.workload().shards() * Math.max(2, 32 / largeBy) * writers.size(); i++) {
            sendUntimed();
        }
        drain();
    }

    /** Sends, unmeasured, until the topic holds this many bytes of keys and values. */
    void fill(long bytes) throws InterruptedException {
        sendBulk(now -> sequence * (Payloads.KEY_BYTES + topic.workload().valueBytes()) < bytes);
        drain();
    }

    Run run(Duration duration) throws InterruptedException {
        return measure(elapsed -> elapsed < duration.toNanos());
    }

    /** A run that lasts as long as a task on another thread, and includes that task's figures. */
    Run during(Callable<Map<Metric, Double>> task) throws InterruptedException {
        FutureTask<Map<Metric, Double>> beside = new FutureTask<>(task);
        Thread thread = new Thread(beside, "bench-scene");
        thread.start();
        try {
            Run run = measure(elapsed -> !beside.isDone());
            run.figures().putAll(beside.get());
            return run;
        } catch (ExecutionException e) {
            throw Terminal.explain(e);
        } finally {
            // It may be starting a broker, which must not outlast the cluster's end.
            thread.interrupt();
            thread.join();
        }
    }

    @Override
    public void close() {
        writers.forEach(Service.Writer::close);
    }

    private Run measure(LongPredicate goesOnAfterNanos) throws InterruptedException {
        long first = sequence;
        Meter meter = new Meter(service, topic.workload());

        long start = System.nanoTime();
        send(start, now -> goesOnAfterNanos.test(now - start));
        drain();

        Map<Metric, Double> figures = meter.figures(sequence - first);
        Histogram acks = ackLatencies.getIntervalHistogram();
        Histogram reads = topic.reader().takeLatencies();
        figures.put(Metric.ACK_P50_MS, millis(acks, 50));
        figures.put(Metric.ACK_P99_MS, millis(acks, 99));
        figures.put(Metric.ACK_MAX_MS, millis(acks, 100));
        figures.put(Metric.END_TO_END_P50_MS, millis(reads, 50));
        figures.put(Metric.END_TO_END_P99_MS, millis(reads, 99));
        figures.putAll(topic.reader().takeFigures());
        return new Run(figures);
    }

    private void send(long start, LongPredicate goesOnAt) throws InterruptedException {
        Pace pace = topic.workload().pace();
        if (pace instanceof Pace.OneAtATime) {
            sendOneAtATime(goesOnAt);
        } else if (pace instanceof Pace.Window window) {
            sendWithin(window.inFlight(), goesOnAt);
        } else if (pace instanceof Pace.Counted counted) {
            long end = sequence + counted.records();
            sendWithin(counted.inFlight(), now -> sequence < end);
        } else if (pace instanceof Pace.Rate rate) {
            sendEvery(1_000_000_000L / rate.perSecond(), start, goesOnAt);
        } else {
            sendBulk(goesOnAt);
        }
    }

    private void sendBulk(LongPredicate goesOnAt) throws InterruptedException {
        long unreadBytes = writers.size() > FEW_PRODUCERS ? MAX_UNREAD_BYTES / 4 : MAX_UNREAD_BYTES;
        long maxUnread = unreadBytes / topic.workload().valueBytes();
        do {
            sendTimed(System.nanoTime());
            for (int i = 1; i < BULK_SAMPLE / largeBy; i++) {
                sendUntimed();
            }
            topic.reader().await(sequence - maxUnread);
        } while (goesOnAt.test(System.nanoTime()));
    }

    private void sendOneAtATime(LongPredicate goesOnAt) throws InterruptedException {
        long now = System.nanoTime();
        do {
            long sent = now;
            nextWriter().sendAndWait(payloads.key(sequence), payloads.value(sequence, sent));
            sequence++;
            now = System.nanoTime();
            ackLatencies.recordValue(now - sent);
        } while (goesOnAt.test(now));
    }

    private void sendWithin(int inFlight, LongPredicate goesOnAt) throws InterruptedException {
        do {
            awaitAnswers(inFlight - 1);
            sendTimed(System.nanoTime());
        } while (goesOnAt.test(System.nanoTime()));
    }

    /** A record is timed from when it was due, so a stall counts against every record that it held up. */
    private void sendEvery(long interval, long start, LongPredicate goesOnAt) throws InterruptedException {
        for (long due = start; goesOnAt.test(due); due += interval) {
            for (long early = due - System.nanoTime(); early > 0; early = due - System.nanoTime()) {
                LockSupport.parkNanos(early);
            }
            sendTimed(due);
        }
    }

    private Service.Writer nextWriter() {
        return writers.get(Payloads.producer(sequence, writers.size()));
    }

    private void sendUntimed() {
        nextWriter().send(payloads.key(sequence), payloads.value(sequence, Payloads.UNTIMED));
        sequence++;
    }

    private void sendTimed(long due) throws InterruptedException {
        throwIfStopped();
        nextWriter().send(payloads.key(sequence), payloads.value(sequence, due), error -> answered(due, error));
        sequence++;
        unanswered++;
    }

    private void answered(long due, @Nullable Throwable error) {
        if (error == null) {
            ackLatencies.recordValue(System.nanoTime() - due);
        } else {
            failure.compareAndSet(null, error);
        }
        answers.release();
    }

    private void awaitAnswers(int mayRemain) throws InterruptedException {
        if (unanswered > mayRemain) {
            answers.acquire(unanswered - mayRemain);
            unanswered = mayRemain;
        }
    }

    private void drain() throws InterruptedException {
        writers.forEach(Service.Writer::flush);
        awaitAnswers(0);
        throwIfStopped();
        topic.acknowledged(sequence);
        topic.reader().await(sequence);
    }

    private void throwIfStopped() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Throwable cause = failure.get();
        if (cause != null) {
            throw Terminal.explain(cause);
        }
    }

    private static double millis(Histogram nanos, double percentile) {
        return nanos.getValueAtPercentile(percentile) / 1e6;
    }
}
