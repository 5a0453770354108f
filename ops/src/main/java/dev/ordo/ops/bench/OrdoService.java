package dev.ordo.ops.bench;

import dev.ordo.broker.process.ChildJvm;
import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Page;
import dev.ordo.client.Producer;
import dev.ordo.client.Reader;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.bench.Workload.Variant;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.TopicDescription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ordo through its SDK or its HTTP API, with default settings throughout. */
final class OrdoService implements Service {
    private final Ordo ordo;
    private final String urls;
    private final HttpBrokers http;
    private final @Nullable LocalCluster cluster;

    private OrdoService(String urls, @Nullable LocalCluster cluster) {
        this.ordo = Ordo.connect(urls);
        this.urls = urls;
        this.http = new HttpBrokers(urls);
        this.cluster = cluster;
    }

    static Service remote(String urls) {
        return new OrdoService(urls, null);
    }

    static Service local(Scratch scratch, List<String> extraFlags) throws InterruptedException {
        List<String> flags = new ArrayList<>(scratch.jvmFlags());
        flags.addAll(extraFlags);
        LocalCluster.Layout layout = LocalCluster.Layout.onFreePorts(scratch.directory(), Contender.BROKERS);
        LocalCluster cluster = new LocalCluster(layout, flags, OrdoService::logUnlessRoutine);
        try {
            cluster.start();
            return new OrdoService(layout.urls(), cluster);
        } catch (InterruptedException | RuntimeException e) {
            cluster.killAll();
            throw e;
        }
    }

    @Override
    public String version() {
        return ordo.clusterStatus().brokers().get(0).version();
    }

    @Override
    public List<ProcessHandle> brokers() {
        return cluster == null ? List.of() : cluster.processes();
    }

    @Override
    public Optional<Brokers> local() {
        return Optional.ofNullable(cluster).map(running -> new LocalBrokers(ordo, running));
    }

    @Override
    public boolean isOrdo() {
        return true;
    }

    @Override
    public List<Map<String, String>> producerSettings(Workload workload) {
        return List.of(Map.of());
    }

    @Override
    public void createTopic(String topic, int shards) {
        ordo.createTopic(topic, shards == 1 ? TopicSpec.global() : TopicSpec.sharded(shards));
    }

    @Override
    public void deleteTopic(String topic) {
        ordo.deleteTopic(topic);
    }

    @Override
    public Writer writer(String topic, Workload workload, Map<String, String> settings) {
        if (workload.variant() instanceof Variant.OverHttp shape) {
            return new HttpWriter(http, topic, shape);
        }
        if (workload.variant() instanceof Variant.FanOut) {
            return new HttpWriter(http, topic, new Variant.OverHttp(1, 1));
        }
        return new OrdoWriter(ordo.topic(topic).producer());
    }

    @Override
    public Follower follower(String topic, Workload workload) {
        if (workload.variant() instanceof Variant.OverHttp) {
            return new PagingFollower(http, topic, workload);
        }
        if (workload.variant() instanceof Variant.FanOut fanOut) {
            return new EventFollowers(new HttpBrokers(urls), topic, workload, fanOut.readers());
        }
        if (workload.variant() instanceof Variant.Rebalance rebalance) {
            return new ChangingGroup(ordo.topic(topic), rebalance.members());
        }
        if (workload.variant() instanceof Variant.Replay replay && replay.inGroup()) {
            var consumer = ordo.topic(topic).join("bench-" + UUID.randomUUID());
            return new OrdoFollower(consumer::poll, consumer::commitAsync, consumer::close);
        }
        Reader reader = ordo.topic(topic).read(From.earliest());
        return new OrdoFollower(reader::poll, page -> {}, reader::close);
    }

    /** The brokers get to exit in the ordinary way, which is when a profiler writes its file. */
    @Override
    public void close() {
        try (cluster;
                http) {
            if (!Signals.received()) {
                ordo.close();
            }
        }
    }

    private static void logUnlessRoutine(String line) {
        if (!line.contains(" INFO ") && !Signals.received()) {
            System.err.println(line);
        }
    }

    private record LocalBrokers(Ordo ordo, LocalCluster cluster) implements Brokers {
        @Override
        public List<Integer> leaders(String topic) {
            return ordo.topic(topic).describe().placement().stream()
                    .map(TopicDescription.Placement::leader)
                    .filter(Objects::nonNull)
                    .toList();
        }

        @Override
        public boolean areInStep(String topic) {
            return ordo.clusterStatus().healthy();
        }

        @Override
        public ChildJvm process(int id) {
            return cluster.broker(id);
        }

        @Override
        public void restartDead() throws InterruptedException {
            cluster.start();
        }
    }

    private record OrdoFollower(Function<Duration, Page> source, Consumer<Page> afterEach, Runnable end)
            implements Follower {
        @Override
        public void poll(Duration timeout, Sink sink) {
            Page page = source.apply(timeout);
            // Copies the value, as Kafka's deserializer does.
            for (Entry entry : page) {
                sink.accept(entry.shard(), Objects.requireNonNull(entry.value()));
            }
            afterEach.accept(page);
        }

        @Override
        public void close() {
            end.run();
        }
    }

    private record OrdoWriter(Producer producer) implements Writer {
        @Override
        public void send(byte[] key, byte[] value) {
            producer.send(Event.of(key, value));
        }

        @Override
        public void send(byte[] key, byte[] value, Consumer<@Nullable Throwable> answered) {
            producer.send(Event.of(key, value)).whenComplete((receipt, error) -> answered.accept(error));
        }

        @Override
        public void sendAndWait(byte[] key, byte[] value) throws InterruptedException {
            try {
                producer.send(Event.of(key, value)).get();
            } catch (ExecutionException e) {
                throw Terminal.explain(e);
            }
        }

        @Override
        public void flush() {
            producer.flush();
        }

        @Override
        public void close() {
            // Closing flushes, which after Ctrl-C would wait for local brokers that have had it too.
            if (!Signals.received()) {
                producer.close();
            }
        }
    }
}
