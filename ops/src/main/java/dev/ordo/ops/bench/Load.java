package dev.ordo.ops.bench;

import dev.ordo.ops.bench.Workload.Pace;
import dev.ordo.ops.terminal.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/**
 * One producer sending a workload to a topic. A run's clock stops only when every record is acknowledged and read, so
 * neither a deep producer buffer nor a reader left behind makes a system look faster.
 */
final class Load implements AutoCloseable {
    /** In bulk, one record in this many is timed. A clock read and a callback for each would be much of the load. */
    private static final int BULK_SAMPLE = 128;

    /** In bulk, sending pauses while the reader is this far behind. It exceeds any producer's buffer. */
    private static final long MAX_UNREAD_BYTES = 384L << 20;

    private final BenchTopic topic;
    private final List<ProcessHandle> brokers;
    private final Service.Writer writer;
    private final Payloads payloads;
    private final Recorder ackLatencies = new Recorder(3);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** One permit for each timed record that was answered. */
    private final Semaphore answers = new Semaphore(0);

    private int unanswered;
    private long sequence;

    Load(Service service, BenchTopic topic, Map<String, String> producerSettings) {
        this.topic = topic;
        brokers = service.brokers();
        payloads = new Payloads(topic.workload().valueBytes());
        sequence = topic.records();
        writer = service.writer(topic.name(), topic.workload(), producerSettings);
    }

    BenchTopic topic() {
        return topic;
    }

    /** Reaches every shard, so that no run pays for connecting, finding leaders or opening a shard's first file. */
    void prime() throws InterruptedException {
        for (int i = 0; i < topic.workload().shards() * 32; i++) {
            sendUntimed();
        }
        drain();
    }

    /** Sends, unmeasured, until the topic holds this many bytes of keys and values. */
    void fill(long bytes) throws InterruptedException {
        while (sequence * (Payloads.KEY_BYTES + topic.workload().valueBytes()) < bytes) {
            sendBulk(System.nanoTime());
        }
        drain();
    }

    Run run(Duration duration) throws InterruptedException {
        long first = sequence;
        Meter meter = new Meter(brokers);

        send(System.nanoTime(), duration.toNanos());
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

    @Override
    public void close() {
        writer.close();
    }

    private void send(long start, long nanos) throws InterruptedException {
        Pace pace = topic.workload().pace();
        if (pace instanceof Pace.OneAtATime) {
            sendOneAtATime(start + nanos);
        } else if (pace instanceof Pace.Window window) {
            sendWithin(window.inFlight(), start + nanos);
        } else if (pace instanceof Pace.Rate rate) {
            sendEvery(1_000_000_000L / rate.perSecond(), start, start + nanos);
        } else {
            sendBulk(start + nanos);
        }
    }

    private void sendBulk(long end) throws InterruptedException {
        long maxUnread = MAX_UNREAD_BYTES / topic.workload().valueBytes();
        do {
            sendTimed(System.nanoTime());
            for (int i = 1; i < BULK_SAMPLE; i++) {
                sendUntimed();
            }
            topic.reader().await(sequence - maxUnread);
        } while (System.nanoTime() - end < 0);
    }

    private void sendOneAtATime(long end) throws InterruptedException {
        long now = System.nanoTime();
        do {
            long sent = now;
            writer.sendAndWait(payloads.key(sequence), payloads.value(sequence, sent));
            sequence++;
            now = System.nanoTime();
            ackLatencies.recordValue(now - sent);
        } while (now - end < 0);
    }

    private void sendWithin(int inFlight, long end) throws InterruptedException {
        do {
            awaitAnswers(inFlight - 1);
            sendTimed(System.nanoTime());
        } while (System.nanoTime() - end < 0);
    }

    /** A record is timed from when it was due, so a stall counts against every record that it held up. */
    private void sendEvery(long interval, long start, long end) throws InterruptedException {
        for (long due = start; due - end < 0; due += interval) {
            for (long early = due - System.nanoTime(); early > 0; early = due - System.nanoTime()) {
                LockSupport.parkNanos(early);
            }
            sendTimed(due);
        }
    }

    private void sendUntimed() {
        writer.send(payloads.key(sequence), payloads.value(sequence, Payloads.UNTIMED));
        sequence++;
    }

    private void sendTimed(long due) throws InterruptedException {
        throwIfStopped();
        writer.send(payloads.key(sequence), payloads.value(sequence, due), error -> answered(due, error));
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
        writer.flush();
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
