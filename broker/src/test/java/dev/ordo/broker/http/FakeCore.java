package dev.ordo.broker.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ordo.broker.core.Cluster;
import dev.ordo.broker.core.Logs;
import dev.ordo.broker.core.Topics;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Retention;
import dev.ordo.protocol.Span;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicPage;
import dev.ordo.protocol.TopicPatch;
import dev.ordo.protocol.TopicSettings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The rest of a broker, in memory. It recognises repeats as a shard does, and fails as a test tells it to. */
public final class FakeCore implements Logs, Topics, Cluster {
    public static final UUID CLUSTER_ID = new UUID(1, 2);

    /** Stands in for an attempt, and may run the real one first. */
    public interface Fault {
        CompletableFuture<Message.Reply> strike(Supplier<CompletableFuture<Message.Reply>> attempt);
    }

    private record Scripted(Predicate<Message.LogRequest> victim, Fault fault, boolean lasting) {}

    private record Waiter(Message.Fetch fetch, CompletableFuture<Message.Reply> reply) {}

    private record LastBatch(int sequence, int nextSequence, long offset) {}

    private static final class Log {
        final List<Span> spans = new ArrayList<>();
        final Map<Long, LastBatch> producers = new HashMap<>();
        long tail;
    }

    public volatile boolean ready = true;
    public volatile boolean formed = true;
    public volatile BrokerStatus leader;
    public volatile long now = 1_000;
    public final List<Message.LogRequest> received = Collections.synchronizedList(new ArrayList<>());

    private final NavigableMap<String, TopicDescription> topics = new TreeMap<>();
    private final Map<String, Route> staleRoutes = new HashMap<>();
    private final Map<LogId, Log> logs = new HashMap<>();
    private final List<Scripted> script = new ArrayList<>();
    private final List<Waiter> waiters = new CopyOnWriteArrayList<>();
    private long producerIds;

    public static Fault refuse(ErrorCode code) {
        return attempt -> completedFuture(failure(code, Outcome.NOT_WRITTEN));
    }

    /** The attempt takes effect, but its leader steps down before it can say so. */
    public static Fault loseReply() {
        return attempt -> attempt.get().thenApply(lost -> failure(ErrorCode.UNAVAILABLE, Outcome.UNKNOWN));
    }

    public static Fault holdUntil(CompletableFuture<?> release) {
        return attempt -> attempt.get().thenCombine(release, (reply, released) -> reply);
    }

    public synchronized void once(Class<? extends Message.LogRequest> victim, Fault... faults) {
        for (Fault fault : faults) {
            script.add(new Scripted(victim::isInstance, fault, false));
        }
    }

    public synchronized void always(Predicate<Message.LogRequest> victim, Fault fault) {
        script.add(new Scripted(victim, fault, true));
    }

    public synchronized void heal() {
        script.clear();
    }

    public synchronized void expireProducers() {
        logs.values().forEach(log -> log.producers.clear());
    }

    /** Freezes this broker's idea of the topic until it is asked to refresh. */
    public synchronized void freezeRoute(String name) {
        staleRoutes.put(name, route(name, false).join());
    }

    public int waitingFetches() {
        return waiters.size();
    }

    public long count(Class<? extends Message.LogRequest> type) {
        return List.copyOf(received).stream().filter(type::isInstance).count();
    }

    public void topic(String name, int shards) {
        create(name, new TopicSettings(null, shards, null, null));
    }

    public synchronized LogId log(String topic, int shard) {
        return new LogId(topics.get(topic).id(), shard);
    }

    /** Stores the values as one span. */
    public synchronized void write(String topic, int shard, String... values) {
        store(logs.get(log(topic, shard)), batch(0, 0, values));
    }

    public static ByteBuffer batch(long producer, int sequence, String... values) {
        BatchBuilder builder = new BatchBuilder();
        for (String value : values) {
            builder.append(null, value.getBytes(UTF_8), List.of());
        }
        ByteBuffer batch = builder.build();
        RecordBatch.stamp(batch, producer, sequence);
        return batch;
    }

    public synchronized List<String> values(String topic, int shard) {
        return values(logs.get(log(topic, shard)).spans);
    }

    public static List<String> values(List<Span> spans) {
        List<String> values = new ArrayList<>();
        for (Span span : spans) {
            for (RecordCursor at = new RecordCursor(span); at.next(); ) {
                values.add(
                        at.valueLength() < 0
                                ? null
                                : new String(at.array(), at.valueOffset(), at.valueLength(), UTF_8));
            }
        }
        return values;
    }

    @Override
    public synchronized CompletableFuture<Message.Reply> send(Message.LogRequest request) {
        received.add(request);
        for (Scripted scripted : List.copyOf(script)) {
            if (scripted.victim.test(request)) {
                if (!scripted.lasting) {
                    script.remove(scripted);
                }
                return scripted.fault.strike(() -> attempt(request));
            }
        }
        return attempt(request);
    }

    private CompletableFuture<Message.Reply> attempt(Message.LogRequest request) {
        Log log = logs.get(request.log());
        if (log == null) {
            return completedFuture(failure(ErrorCode.TOPIC_NOT_FOUND, Outcome.NOT_WRITTEN));
        } else if (request instanceof Message.Register) {
            log.producers.put(++producerIds, new LastBatch(-1, 0, -1));
            return completedFuture(new Message.Registered(producerIds));
        } else if (request instanceof Message.Append append) {
            return completedFuture(append(log, append.batch()));
        } else if (request instanceof Message.Locate locate) {
            return completedFuture(new Message.Located(log.spans.stream()
                    .filter(span -> span.timestamp() >= locate.timestamp())
                    .mapToLong(Span::firstOffset)
                    .findFirst()
                    .orElse(log.tail)));
        } else if (request instanceof Message.Fetch fetch) {
            return fetch.offset() == log.tail && fetch.waitMillis() > 0
                    ? park(fetch)
                    : completedFuture(read(log, fetch));
        }
        return completedFuture(new Message.Bounds(0, log.tail, 0));
    }

    private Message.Reply append(Log log, ByteBuffer batch) {
        RecordBatch.validate(batch);
        long producer = RecordBatch.producerId(batch, batch.position());
        int sequence = RecordBatch.baseSequence(batch, batch.position());
        LastBatch last = log.producers.get(producer);
        if (last == null) {
            return failure(ErrorCode.UNKNOWN_PRODUCER, Outcome.NOT_WRITTEN);
        } else if (sequence == last.sequence) {
            return new Message.Appended(last.offset, now, true);
        } else if (sequence != last.nextSequence) {
            return failure(ErrorCode.OUT_OF_ORDER, Outcome.NOT_WRITTEN);
        }
        Span span = store(log, batch);
        log.producers.put(producer, new LastBatch(sequence, sequence + span.count(), span.firstOffset()));
        return new Message.Appended(span.firstOffset(), now, false);
    }

    private Span store(Log log, ByteBuffer batch) {
        Span span = new Span(log.tail, RecordBatch.count(batch, batch.position()), now, batch);
        log.spans.add(span);
        log.tail = span.nextOffset();
        wake();
        return span;
    }

    private CompletableFuture<Message.Reply> park(Message.Fetch fetch) {
        Waiter waiter = new Waiter(fetch, new CompletableFuture<>());
        waiters.add(waiter);
        waiter.reply.whenComplete((reply, cancelled) -> waiters.remove(waiter));
        return waiter.reply.completeOnTimeout(
                new Message.Records(fetch.offset(), List.of()), fetch.waitMillis(), TimeUnit.MILLISECONDS);
    }

    private void wake() {
        for (Waiter waiter : waiters) {
            Log log = logs.get(waiter.fetch.log());
            if (log == null || log.tail > waiter.fetch.offset()) {
                attempt(waiter.fetch).thenAccept(waiter.reply::complete);
            }
        }
    }

    private static Message.Reply read(Log log, Message.Fetch fetch) {
        if (fetch.offset() > log.tail) {
            return new Message.Failed(
                    Problem.of(ErrorCode.OFFSET_BEYOND_TAIL, "too far").with("next_offset", log.tail));
        }
        List<Span> spans = new ArrayList<>();
        long bytes = 0;
        for (Span span : log.spans) {
            if (span.nextOffset() > fetch.offset() && (spans.isEmpty() || bytes < fetch.maxBytes())) {
                spans.add(span);
                bytes += span.batches().remaining();
            }
        }
        return new Message.Records(log.tail, spans);
    }

    private static Message.Reply failure(ErrorCode code, Outcome outcome) {
        return new Message.Failed(
                Problem.of(code, "the log says " + code.jsonName()).withOutcome(outcome));
    }

    @Override
    public BrokerStatus remoteLeader(LogId log) {
        return leader;
    }

    @Override
    public synchronized CompletableFuture<Creation> create(String name, TopicSettings settings) {
        int shards = Objects.requireNonNullElse(settings.shards(), 1);
        TopicDescription existing = topics.get(name);
        if (existing != null) {
            return existing.shards() == shards
                    ? completedFuture(new Creation(existing, false))
                    : failedFuture(new ProblemException(ErrorCode.TOPIC_EXISTS, "it has other settings"));
        }
        Ordering ordering = shards > 1 ? Ordering.SHARDED : Ordering.GLOBAL;
        TopicDescription topic = new TopicDescription(
                name,
                UUID.randomUUID(),
                ordering,
                shards,
                1,
                new BatchSettings(0, 1, 1),
                Retention.NONE,
                Duration.ofMinutes(5),
                List.of(),
                null);
        topics.put(name, topic);
        for (int shard = 0; shard < shards; shard++) {
            logs.put(new LogId(topic.id(), shard), new Log());
        }
        return completedFuture(new Creation(topic, true));
    }

    @Override
    public CompletableFuture<TopicDescription> alter(String name, TopicPatch patch) {
        throw new UnsupportedOperationException("settings are tested on real brokers");
    }

    @Override
    public synchronized CompletableFuture<TopicDescription> describe(String name) {
        if (!formed) {
            return failedFuture(new ProblemException(ErrorCode.UNAVAILABLE, "no quorum"));
        }
        return topics.containsKey(name)
                ? completedFuture(topics.get(name))
                : failedFuture(new ProblemException(ErrorCode.TOPIC_NOT_FOUND, "no topic " + name));
    }

    @Override
    public synchronized CompletableFuture<TopicPage> list(String cursor, int limit, String prefix) {
        List<TopicDescription> rest = topics.tailMap(cursor == null ? "" : cursor, false).values().stream()
                .filter(topic -> topic.name().startsWith(prefix))
                .toList();
        return completedFuture(
                rest.size() <= limit
                        ? new TopicPage(rest, null)
                        : new TopicPage(
                                rest.subList(0, limit), rest.get(limit - 1).name()));
    }

    @Override
    public synchronized CompletableFuture<Void> delete(String name) {
        return describe(name).thenAccept(topic -> {
            topics.remove(name);
            logs.keySet().removeIf(log -> log.topicId().equals(topic.id()));
            wake();
        });
    }

    @Override
    public synchronized CompletableFuture<Route> route(String name, boolean refresh) {
        if (refresh) {
            staleRoutes.remove(name);
        }
        return staleRoutes.containsKey(name)
                ? completedFuture(staleRoutes.get(name))
                : describe(name).thenApply(topic -> new Route(name, topic.id(), topic.ordering(), topic.shards()));
    }

    @Override
    public CompletableFuture<ClusterStatus> status() {
        return completedFuture(new ClusterStatus(
                CLUSTER_ID, true, List.of(), List.of(new BrokerStatus(1, "http://127.0.0.1:7400", "up", "1.0"))));
    }

    @Override
    public boolean ready() {
        return ready;
    }

    @Override
    public Optional<UUID> clusterId() {
        return formed ? Optional.of(CLUSTER_ID) : Optional.empty();
    }
}
