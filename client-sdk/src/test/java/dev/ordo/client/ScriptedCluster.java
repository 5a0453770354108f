package dev.ordo.client;

import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicPage;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** Brokers on loopback that share the logs of one topic, "orders". They behave well until a test's script steps in. */
final class ScriptedCluster implements AutoCloseable {
    static final int NO_FAULT = -1;

    final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    final UUID id = UUID.randomUUID();

    /** Statuses with which the next HTTP requests fail; 0 hangs up instead. */
    final Queue<Integer> httpFaults = new ConcurrentLinkedQueue<>();

    private final List<ScriptedBroker> brokers = new CopyOnWriteArrayList<>();
    private final Map<LogId, MemoryLog> logs = new ConcurrentHashMap<>();
    private final List<Ordo> clients = new ArrayList<>();
    private volatile TopicDescription topic;

    ScriptedCluster() {
        addBroker();
    }

    ScriptedBroker addBroker() {
        ScriptedBroker broker = new ScriptedBroker(this, brokers.size() + 1);
        brokers.add(broker);
        return broker;
    }

    ScriptedBroker broker(int brokerId) {
        return brokers.get(brokerId - 1);
    }

    /** Creates the topic, or replaces it with a new one of the same name. */
    void createTopic(int shards, int leader) {
        topic = new TopicDescription(
                "orders",
                UUID.randomUUID(),
                shards == 1 ? Ordering.GLOBAL : Ordering.SHARDED,
                shards,
                1,
                new BatchSettings(0, 1, 1),
                dev.ordo.protocol.Retention.NONE,
                java.time.Duration.ofMinutes(5),
                IntStream.range(0, shards)
                        .mapToObj(shard -> new TopicDescription.Placement(shard, leader, List.of(leader)))
                        .toList(),
                null);
    }

    /** A new topic led by broker 1, as a client that knows only that broker sees it. */
    Topic topic(int shards) {
        return topic(shards, ClientOptions.defaults());
    }

    Topic topic(int shards, ClientOptions options) {
        createTopic(shards, 1);
        return connect(options).topic("orders");
    }

    Ordo connect(ClientOptions options) {
        Ordo ordo = Ordo.connect(broker(1).url(), options);
        clients.add(ordo);
        return ordo;
    }

    LogId logId(int shard) {
        return new LogId(topic.id(), shard);
    }

    MemoryLog log(int shard) {
        return logs.computeIfAbsent(logId(shard), ignored -> new MemoryLog());
    }

    /** Null if the topic of that id is gone. */
    MemoryLog find(LogId log) {
        return topic != null && topic.id().equals(log.topicId()) ? log(log.shard()) : null;
    }

    void feedSubscribers() {
        brokers.forEach(ScriptedBroker::feedSubscribers);
    }

    void serveHttp(HttpServerRequest request) {
        Integer fault = httpFaults.poll();
        boolean exists = topic != null;
        if (request.method().equals(HttpMethod.DELETE)) {
            topic = null;
        } else if (request.method().equals(HttpMethod.PUT) && !exists) {
            createTopic(1, 1);
        }
        if (fault != null && fault == 0) {
            request.connection().close();
        } else if (fault != null && fault != NO_FAULT) {
            request.response().setStatusCode(fault).end("<html>not a broker</html>");
        } else if (request.path().equals("/v1/cluster")) {
            reply(
                    request,
                    new ClusterStatus(
                            id,
                            true,
                            List.of(),
                            brokers.stream().map(ScriptedBroker::status).toList()));
        } else if (request.path().equals("/v1/topics")) {
            reply(request, new TopicPage(List.of(topic), request.getParam("cursor") == null ? "a&b" : null));
        } else if (topic != null) {
            reply(request, topic);
        } else if (exists) {
            request.response().setStatusCode(204).end();
        } else {
            request.response()
                    .setStatusCode(404)
                    .end(Buffer.buffer(Problem.of(ErrorCode.TOPIC_NOT_FOUND, "no such topic")
                            .toJson()));
        }
    }

    private static void reply(HttpServerRequest request, Object body) {
        request.response().end(Buffer.buffer(Json.write(body)));
    }

    @Override
    public void close() {
        try {
            clients.forEach(Ordo::close);
        } finally {
            vertx.close().await();
        }
    }
}
