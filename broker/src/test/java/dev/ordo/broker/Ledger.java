package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Producer;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Writes numbers to a topic in the background, one after another, and at the end finds each of them once and in order. */
final class Ledger implements AutoCloseable {
    private static final long PAUSE_NANOS = Duration.ofMillis(5).toNanos();

    private final Topic topic;
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final CompletableFuture<Void> writing;
    private volatile boolean stopped;

    /** @param write returns once the number is acknowledged. Any failure fails the test */
    Ledger(Topic topic, IntConsumer write) {
        this.topic = topic;
        writing = CompletableFuture.runAsync(
                () -> {
                    while (!stopped) {
                        write.accept(acknowledged.get());
                        acknowledged.incrementAndGet();
                        LockSupport.parkNanos(PAUSE_NANOS);
                    }
                },
                task -> new Thread(task, "ledger-" + topic.name()).start());
    }

    /** The producer ends with its client. */
    static Ledger bySdk(Topic topic) {
        Producer producer = topic.producer();
        return new Ledger(
                topic,
                number -> producer.send(Event.of("k" + number, "#" + number)).join());
    }

    void awaitProgress() {
        int before = acknowledged.get();
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(() -> writing.isDone() || acknowledged.get() > before + 10);
        writing.getNow(null);
    }

    /** Other records of the topic are passed over. */
    void assertNothingIsLostOrRepeated() {
        awaitProgress();
        close();
        List<Integer> all = new ArrayList<>();
        int[] lastByShard = new int[topic.logs()];
        try (Reader reader = topic.read(From.earliest())) {
            for (Entry entry : reader.untilTail()) {
                if (entry.valueAsString().startsWith("#")) {
                    int number = Integer.parseInt(entry.valueAsString().substring(1));
                    assertThat(number).isGreaterThanOrEqualTo(lastByShard[entry.shard()]);
                    lastByShard[entry.shard()] = number;
                    all.add(number);
                }
            }
        }
        assertThat(all.stream().sorted())
                .isEqualTo(IntStream.range(0, acknowledged.get()).boxed().toList());
    }

    @Override
    public void close() {
        stopped = true;
        writing.join();
    }
}
