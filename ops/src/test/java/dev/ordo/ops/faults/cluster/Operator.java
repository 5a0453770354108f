package dev.ordo.ops.faults.cluster;

import dev.ordo.ops.faults.client.Http;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicPage;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the harness asks of the brokers' API. It goes past the proxies, and to each ready broker in turn. */
public final class Operator {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Http http;
    private final Supplier<List<BrokerProcess>> brokers;
    private int turn;

    Operator(Http http, Supplier<List<BrokerProcess>> brokers) {
        this.http = http;
        this.brokers = brokers;
    }

    /** What any broker finds wrong; nothing if all are ready, agree on who they are and are well, and nothing moves. */
    public List<String> problems() throws InterruptedException {
        List<BrokerProcess> all = brokers.get();
        for (BrokerProcess broker : all) {
            if (broker.isLeaving() || !broker.isReady()) {
                return List.of(broker + (broker.isLeaving() ? " has not left: " + rebalance() : " is not ready"));
            }
        }
        Set<Integer> ids = all.stream().map(BrokerProcess::id).collect(Collectors.toSet());
        for (BrokerProcess broker : all) {
            Optional<JsonObject> status = get(broker, "/v1/cluster").map(Operator::parse);
            if (status.isEmpty() || !isAtRest(status.get(), ids)) {
                return List.of(
                        broker + " says " + status.map(JsonObject::encode).orElse("nothing"));
            }
        }
        return List.of();
    }

    private static boolean isAtRest(JsonObject status, Set<Integer> ids) {
        return status.getBoolean("healthy")
                && !rebalanceIn(status).getBoolean("active", false)
                && objects(status, "brokers")
                        .map(broker -> broker.getInteger("id"))
                        .collect(Collectors.toSet())
                        .equals(ids);
    }

    /** As {@code /v1/cluster} words it. */
    public Optional<String> stateOf(BrokerProcess broker) throws InterruptedException {
        return status().stream()
                .flatMap(status -> objects(status, "brokers"))
                .filter(listed -> listed.getInteger("id") == broker.id())
                .map(listed -> listed.getString("state"))
                .findAny();
    }

    /** The brokers from which or to which a group is moving just now, each as often as it takes part in a move. */
    public List<BrokerProcess> movingBrokers() throws InterruptedException {
        return objects(rebalance(), "moves")
                .flatMap(move -> Stream.concat(move.getJsonArray("from").stream(), move.getJsonArray("to").stream()))
                .flatMap(id -> withId((Integer) id).stream())
                .toList();
    }

    /** Empty unless the metadata has a majority. */
    public Optional<List<TopicDescription>> topics() throws InterruptedException {
        return get("/v1/topics")
                .map(body -> Json.readResponse(body, TopicPage.class).topics());
    }

    /** Of the log's shard. Of a log with several, that of one of them, and just as often that of their sequencer. */
    public Optional<BrokerProcess> leaderOf(Log log, Random random) throws InterruptedException {
        return describe(log)
                .map(topic -> topic.sequencer() == null
                        ? topic.placement().get(log.shard()).leader()
                        : random.nextBoolean()
                                ? topic.sequencer().leader()
                                : topic.placement()
                                        .get(random.nextInt(topic.shards()))
                                        .leader())
                .flatMap(this::withId);
    }

    public Optional<BrokerProcess> sequencerOf(Log log) throws InterruptedException {
        return describe(log).map(topic -> topic.sequencer().leader()).flatMap(this::withId);
    }

    public Optional<Long> tail(Log log) throws InterruptedException {
        return get(log.path() + "/tail").map(body -> parse(body).getLong("next_offset"));
    }

    public boolean isAnswered(String path) throws InterruptedException {
        return get(path).isPresent();
    }

    /** One attempt at a change. Empty if it was accepted. */
    public Optional<Problem> request(String method, String path, JsonObject body) throws InterruptedException {
        Optional<BrokerProcess> broker = nextReady();
        if (broker.isEmpty()) {
            return Optional.of(Problem.of(ErrorCode.UNAVAILABLE, "no broker is ready"));
        }
        try {
            HttpResponse<byte[]> answer = send(broker.get(), method, path, body).get();
            return answer.statusCode() < 300 ? Optional.empty() : Optional.of(Problem.fromJson(answer.body()));
        } catch (ExecutionException unanswered) {
            return Optional.of(Problem.of(ErrorCode.UNAVAILABLE, unanswered.getMessage()));
        }
    }

    /** It waits for as long as a broker may hold a request, so that no attempt can take effect after the next. */
    public CompletableFuture<HttpResponse<byte[]>> send(
            BrokerProcess broker, String method, String path, JsonObject body) {
        return http.start(method, broker.site().url() + path, body, Duration.ofSeconds(15));
    }

    private Optional<TopicDescription> describe(Log log) throws InterruptedException {
        return get(log.topicPath()).map(body -> Json.readResponse(body, TopicDescription.class));
    }

    private JsonObject rebalance() throws InterruptedException {
        return rebalanceIn(status().orElseGet(JsonObject::new));
    }

    private Optional<JsonObject> status() throws InterruptedException {
        return get("/v1/cluster").map(Operator::parse);
    }

    private Optional<byte[]> get(String path) throws InterruptedException {
        Optional<BrokerProcess> broker = nextReady();
        return broker.isEmpty() ? Optional.empty() : get(broker.get(), path);
    }

    private Optional<byte[]> get(BrokerProcess broker, String path) throws InterruptedException {
        try {
            return Optional.of(http.getBytes(broker.site().url() + path, PATIENCE));
        } catch (IOException | ProblemException unwell) {
            return Optional.empty();
        }
    }

    private Optional<BrokerProcess> nextReady() {
        List<BrokerProcess> ready = brokers.get().stream()
                .filter(broker -> broker.isReady() && !broker.isLeaving())
                .toList();
        return ready.isEmpty() ? Optional.empty() : Optional.of(ready.get(turn++ % ready.size()));
    }

    private Optional<BrokerProcess> withId(int id) {
        return brokers.get().stream().filter(broker -> broker.id() == id).findAny();
    }

    private static JsonObject rebalanceIn(JsonObject status) {
        return status.getJsonObject("rebalance", new JsonObject());
    }

    private static Stream<JsonObject> objects(JsonObject owner, String field) {
        return owner.getJsonArray(field, JsonArray.of()).stream().map(JsonObject.class::cast);
    }

    private static JsonObject parse(byte[] body) {
        return new JsonObject(Buffer.buffer(body));
    }
}
