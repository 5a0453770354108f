package dev.ordo.ops.bench;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;

/** A service that acknowledges everything, and delivers each record as often as a test tells it to. */
final class MemoryService implements Service {
    final Set<String> topics = new HashSet<>();
    private final BlockingQueue<byte[]> unread = new LinkedBlockingQueue<>();
    private final LongUnaryOperator copiesOfRecord;

    MemoryService(LongUnaryOperator copiesOfRecord) {
        this.copiesOfRecord = copiesOfRecord;
    }

    static Workload workload(String name) {
        return Workloads.named(name).get(0);
    }

    int unread() {
        return unread.size();
    }

    @Override
    public String version() {
        return "1";
    }

    @Override
    public List<ProcessHandle> brokers() {
        return List.of();
    }

    @Override
    public List<Map<String, String>> producerSettings(Workload workload) {
        return List.of(Map.of("linger", "0"), Map.of("linger", "5"));
    }

    @Override
    public void createTopic(String topic, Workload workload) {
        topics.add(topic);
    }

    @Override
    public void deleteTopic(String topic) {
        topics.remove(topic);
    }

    @Override
    public Writer writer(String topic, Workload workload, Map<String, String> settings) {
        return new Writer() {
            @Override
            public void send(byte[] key, byte[] value) {
                for (long i = copiesOfRecord.applyAsLong(Payloads.sequence(value)); i > 0; i--) {
                    unread.add(value.clone());
                }
            }

            @Override
            public void send(byte[] key, byte[] value, Consumer<Throwable> answered) {
                send(key, value);
                answered.accept(null);
            }

            @Override
            public void sendAndWait(byte[] key, byte[] value) {
                send(key, value);
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
    }

    @Override
    public Follower follower(String topic, Workload workload) {
        return new Follower() {
            @Override
            public void poll(Duration timeout, Sink sink) {
                try {
                    byte[] value = unread.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
                    if (value != null) {
                        sink.accept(0, value);
                    }
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void close() {}
}
