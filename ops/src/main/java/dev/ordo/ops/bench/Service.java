package dev.ordo.ops.bench;

import dev.ordo.broker.process.ChildJvm;
import dev.ordo.ops.terminal.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A running log service, reached as a workload says. This is all that the driver knows of a system. */
public interface Service extends AutoCloseable {
    String version();

    /** The broker processes, or none if they run elsewhere. */
    List<ProcessHandle> brokers();

    /** Empty if the brokers run elsewhere. */
    default Optional<Brokers> local() {
        return Optional.empty();
    }

    /** For a workload that does to brokers what only their owner may. */
    default Brokers own() {
        return local().orElseThrow(() -> Failure.usage("this workload must start its own brokers: leave out --url"));
    }

    /** What each broker has counted so far, always in the same order. Only Ordo tells. */
    default List<Counters> counters() {
        return List.of();
    }

    default boolean isOrdo() {
        return false;
    }

    /** The producer settings to try, the likeliest first. The best of them is measured. */
    List<Map<String, String>> producerSettings(Workload workload);

    void createTopic(String topic, Workload workload) throws InterruptedException;

    void deleteTopic(String topic) throws InterruptedException;

    Writer writer(String topic, Workload workload, Map<String, String> settings);

    /** Reads every shard from its start. Opened, used and closed on one thread. */
    Follower follower(String topic, Workload workload);

    @Override
    void close();

    /** What it takes to make a broker fail, and to bring it back. Brokers go by their ids. */
    interface Brokers {
        /** The leader of each shard. */
        List<Integer> leaders(String topic) throws InterruptedException;

        /** Whether every shard has a leader, and all its replicas keep up. */
        boolean areInStep(String topic) throws InterruptedException;

        default void awaitInStep(String topic) throws InterruptedException {
            Patience.await("the replicas were not in step", Duration.ofMillis(200), () -> areInStep(topic));
        }

        ChildJvm process(int id);

        /** Returns once they are ready. */
        void restartDead() throws IOException, InterruptedException;

        /** Starts a new cluster like this one. */
        Service startAnother(Scratch scratch) throws IOException, InterruptedException;
    }

    interface Writer extends AutoCloseable {
        /** May block for room. Both arrays are reused once it returns. */
        void send(byte[] key, byte[] value);

        /** Also calls {@code answered}, on any thread, with null for an acknowledgement or else with the failure. */
        void send(byte[] key, byte[] value, Consumer<@Nullable Throwable> answered);

        /** Returns once the record is acknowledged. */
        void sendAndWait(byte[] key, byte[] value) throws InterruptedException;

        /** Returns once everything sent is acknowledged, and throws if anything failed. */
        void flush();

        @Override
        void close();
    }

    interface Follower extends AutoCloseable {
        void poll(Duration timeout, Sink sink) throws IOException, InterruptedException;

        /** What it has measured of its own since the last call. Any thread may ask. */
        default Map<Metric, Double> takeFigures() {
            return Map.of();
        }

        @Override
        void close();
    }

    interface Sink {
        /** The stream is the record's shard or, in a fan-out, its reader. The array may be reused once this returns. */
        void accept(int stream, byte[] value);
    }
}
