package dev.ordo.ops.bench;

import dev.ordo.client.ClientOptions;
import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Page;
import dev.ordo.client.Producer;
import dev.ordo.client.ProducerOptions;
import dev.ordo.client.Reader;
import dev.ordo.ops.bench.Workload.Variant;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.Compression;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ordo through its SDK or its HTTP API, with default settings but for a longer deadline. */
final class OrdoService implements Service {
    private final Ordo ordo;
    private final String urls;
    private final ClientOptions access;
    private final HttpBrokers http;
    private final @Nullable LocalOrdo own;

    OrdoService(String urls, ClientOptions access, @Nullable LocalOrdo own) {
        this.ordo = Ordo.connect(urls, access.withDeadline(Patience.LIMIT));
        this.urls = urls;
        this.access = access;
        this.http = new HttpBrokers(urls, access);
        this.own = own;
    }

    Ordo client() {
        return ordo;
    }

    OrdoService anotherClient() {
        return new OrdoService(urls, access, null);
    }

    Monitor monitor() {
        return new Monitor(http);
    }

    @Override
    public String version() {
        return ordo.clusterStatus().brokers().get(0).version();
    }

    @Override
    public List<ProcessHandle> brokers() {
        return own == null ? List.of() : own.cluster().processes();
    }

    @Override
    public Optional<Brokers> local() {
        return Optional.ofNullable(own).map(running -> running.seenBy(ordo));
    }

    @Override
    public List<Counters> counters() {
        if (http.count() != ordo.clusterStatus().brokers().size()) {
            throw Failure.usage("this workload reads the metrics of every broker: name each of them once in --url");
        }
        return monitor().counters();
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
    public void createTopic(String topic, Workload workload) {
        ordo.createTopic(topic, workload.topic());
    }

    @Override
    public void deleteTopic(String topic) {
        ordo.deleteTopic(topic);
    }

    @Override
    public Writer writer(String topic, Workload workload, Map<String, String> settings) {
        if (workload.variant() instanceof Variant.OverHttp shape) {
            return new HttpWriter(
                    http,
                    topic,
                    shape.recordsPerRequest(),
                    IntStream.range(0, shape.connections()).boxed().toList());
        }
        if (workload.variant() instanceof Variant.FanOut) {
            return new HttpWriter(http, topic, 1, List.of(0));
        }
        if (workload.variant() instanceof Variant.Hop hop) {
            return new HttpWriter(http, topic, 1, List.of(brokerFor(topic, hop)));
        }
        Compression compression =
                workload.variant() instanceof Variant.Text text ? text.compression() : Compression.NONE;
        return new OrdoWriter(
                ordo.topic(topic).producer(ProducerOptions.defaults().withCompression(compression)));
    }

    private int brokerFor(String topic, Variant.Hop hop) {
        Integer leader = ordo.topic(topic).describe().placement().get(0).leader();
        return ordo.clusterStatus().brokers().stream()
                .filter(broker -> Objects.equals(broker.id(), leader) == hop.toLeader())
                .findFirst()
                .map(broker -> http.indexOf(broker.url()))
                .orElseThrow(() -> new Failure("this workload needs a leader, and a broker that does not lead"));
    }

    @Override
    public Follower follower(String topic, Workload workload) {
        if (workload.variant() instanceof Variant.OverHttp) {
            return new PagingFollower(http, 0, topic, workload);
        }
        if (workload.variant() instanceof Variant.Hop) {
            return new PagingFollower(http, brokerFor(topic, new Variant.Hop(true)), topic, workload);
        }
        if (workload.variant() instanceof Variant.FanOut fanOut) {
            return new EventFollowers(new HttpBrokers(urls, access), topic, workload, fanOut.readers());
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
        try (own;
                http) {
            if (!Signals.received()) {
                ordo.close();
            }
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
