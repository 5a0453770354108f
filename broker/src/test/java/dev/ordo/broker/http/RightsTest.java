package dev.ordo.broker.http;

import static dev.ordo.protocol.Right.MONITOR;
import static dev.ordo.protocol.Right.READ;
import static dev.ordo.protocol.Right.WRITE;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ResetTo;
import dev.ordo.protocol.Right;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Walks every route and every kind of frame with each kind of token. One that is not listed here fails the test. */
class RightsTest extends SecuredFixture {
    private static final Set<String> CLUSTER_ADMIN = Set.of("root");
    private static final Set<String> ADMINS = Set.of("root", "admin");
    private static final Set<String> WRITERS = Set.of("root", "admin", "write");
    private static final Set<String> READERS = Set.of("root", "admin", "read");
    private static final Set<String> WATCHERS = Set.of("root", "admin", "read", "monitor");
    private static final Set<String> ANY_RIGHT = Set.of("root", "admin", "read", "monitor", "write");
    private static final Set<String> ANY_TOKEN = Set.of("root", "admin", "read", "monitor", "write", "stranger");

    private static final Set<String> PUBLIC =
            Set.of("GET /", "GET /console/{file}", "GET /openapi.json", "GET /livez", "GET /readyz");

    /** By route, who may use it. {@code T} stands for a topic's path, or a shard's. */
    private static final Map<String, Set<String>> ROUTES = Map.ofEntries(
            entry("GET /v1/topics", ANY_TOKEN),
            entry("GET T", ANY_RIGHT),
            entry("PUT T", ADMINS),
            entry("PATCH T", ADMINS),
            entry("DELETE T", ADMINS),
            entry("GET T/records", READERS),
            entry("POST T/records", WRITERS),
            entry("GET T/tail", ANY_RIGHT),
            entry("POST T/fence", WRITERS),
            entry("DELETE T/fence", WRITERS),
            entry("POST T/trim", ADMINS),
            entry("POST T/tickets", READERS),
            entry("GET T/groups", WATCHERS),
            entry("GET T/groups/{group}", WATCHERS),
            entry("DELETE T/groups/{group}", ADMINS),
            entry("POST T/groups/{group}/poll", READERS),
            entry("POST T/groups/{group}/commit", READERS),
            entry("POST T/groups/{group}/leave", READERS),
            entry("POST T/groups/{group}/reset", ADMINS),
            entry("GET /v1/tokens", CLUSTER_ADMIN),
            entry("POST /v1/tokens", CLUSTER_ADMIN),
            entry("DELETE /v1/tokens/{token}", CLUSTER_ADMIN),
            entry("POST /v1/cluster/rebalance", CLUSTER_ADMIN),
            entry("POST /v1/brokers/{broker}/drain", CLUSTER_ADMIN),
            entry("POST /v1/brokers/{broker}/undrain", CLUSTER_ADMIN),
            entry("POST /v1/brokers/{broker}/decommission", CLUSTER_ADMIN),
            entry("GET /v1/whoami", ANY_TOKEN),
            entry("GET /v1/stream", ANY_TOKEN),
            entry("GET /v1/cluster", ANY_TOKEN),
            entry("GET /metrics", ANY_TOKEN));

    private final Map<String, String> secrets = new TreeMap<>();

    @BeforeEach
    void makeTokens() {
        for (Right right : List.of(MONITOR, READ, WRITE, Right.ADMIN)) {
            secrets.put(right.toString(), tokens.add(right.toString(), "ord", right));
        }
        secrets.put("root", tokens.add("root", "", Right.ADMIN));
        secrets.put("stranger", tokens.add("stranger", "Ord", Right.ADMIN));
    }

    @Test
    void everyRouteRefusesNoTokenAWrongOneAndOneThatIsTooWeak() throws IOException {
        for (String route : guardedRoutes()) {
            assertThat(send(route).isProblem(401, "unauthenticated").text("reason"))
                    .isEqualTo("missing");
            assertThat(send(route, bearer("wrong"))
                            .isProblem(401, "unauthenticated")
                            .text("reason"))
                    .isEqualTo("unknown");
            for (String name : secrets.keySet()) {
                if (!allowedOn(route).contains(name)) {
                    send(route, bearer(secrets.get(name))).isProblem(403, "forbidden", "token '" + name + "'");
                }
            }
        }
        assertThat(core.received).isEmpty();
        assertThat(core.describe("orders")).isCompleted();
    }

    /** An unknown parameter is refused only after the token has passed, and keeps the request from changing anything. */
    @Test
    void everyRouteLetsInTheTokensThatAreStrongEnough() throws IOException {
        for (String route : guardedRoutes()) {
            for (String name : allowedOn(route)) {
                send(route + "?harmless", bearer(secrets.get(name))).isProblem(400, "invalid_request", "harmless");
            }
        }
    }

    @Test
    void thePublicRoutesNeedNoToken() throws IOException {
        for (String route : PUBLIC) {
            assertThat(call(route.replace("{file}", "missing.js")).status())
                    .as(route)
                    .isIn(200, 404);
        }
    }

    @Test
    void aBrowsersPreflightNeedsNoTokenAndAllowsOne() throws IOException {
        Answer preflight = call("OPTIONS " + LOG, "Origin: https://app.test");

        assertThat(preflight.headers().get("access-control-allow-headers")).contains("Authorization");
    }

    @Test
    void everyFrameIsServedToExactlyTheTokensThatAreStrongEnough() throws InterruptedException {
        Message.Reply served = new Message.Failed(Problem.of(ErrorCode.DISK_FULL, "served"));
        core.always(any -> true, attempt -> CompletableFuture.completedFuture(served));
        Map<Message, Set<String>> frames = frames(core.log("orders", 0));
        assertThat(frames.keySet())
                .<Class<?>>extracting(frame -> (frame instanceof Message.Coordinate to ? to.call() : frame).getClass())
                .containsAll(kindsOfRequest());

        for (String name : secrets.keySet()) {
            Stream stream = new Stream(secrets.get(name));
            for (Message frame : frames.keySet()) {
                core.received.clear();
                stream.send(frame);
                Message.Failed reply = (Message.Failed) stream.next();

                if (frames.get(frame).contains(name)) {
                    assertThat(reply).as("%s for %s", frame, name).isEqualTo(served);
                } else {
                    assertThat(reply.problem().code())
                            .as("%s for %s", frame, name)
                            .isEqualTo(ErrorCode.FORBIDDEN);
                    assertThat(reply.problem().outcome()).isEqualTo(Outcome.NOT_WRITTEN);
                    assertThat(reply.problem().detail()).doesNotContain("orders");
                    assertThat(core.received).isEmpty();
                }
            }
        }
    }

    @Test
    void aFrameForATopicThatThisBrokerCannotNameIsNeverPassedOn() throws InterruptedException {
        Stream stream = new Stream(secrets.get("read"));
        Message unknown = new Message.Tail(new LogId(UUID.randomUUID(), 0));

        stream.send(unknown);
        assertThat(((Message.Failed) stream.next()).problem().code()).isEqualTo(ErrorCode.TOPIC_NOT_FOUND);
        tokens.loseQuorum();
        stream.send(unknown);
        assertThat(((Message.Failed) stream.next()).problem().code()).isEqualTo(ErrorCode.UNAVAILABLE);
        assertThat(core.received).isEmpty();
    }

    @Test
    void listsAndMetricsLeaveOutOtherTopics() throws IOException {
        meters.counter("per.topic", "topic", "orders");
        meters.counter("per.topic", "topic", "log");
        String weak = bearer(secrets.get("monitor"));

        Answer page = call("GET /v1/topics?limit=1", weak);

        assertThat(page.json().findValuesAsText("name")).containsExactly("orders");
        assertThat(page.json().has("cursor")).isFalse();
        assertThat(call("GET /metrics", weak).body())
                .contains("topic=\"orders\"", "ordo_http_requests")
                .doesNotContain("topic=\"log\"");
    }

    private static Map<Message, Set<String>> frames(LogId log) {
        Membership who = new Membership("billing", "w1", 1);
        Map<Message, Set<String>> frames = new HashMap<>(Map.of(
                new Message.Register(log), WRITERS,
                new Message.Append(log, FakeCore.batch(1, 0, "a")), WRITERS,
                new Message.Fence(log, 1, 0, false, null), WRITERS,
                new Message.Trim(log, 0), ADMINS,
                new Message.Order(log.topicId(), 0, 0, 0, 0), ADMINS,
                new Message.Tail(log), ANY_RIGHT,
                new Message.Locate(log, 0), READERS,
                new Message.Fetch(log, 0, 1, 0, true), READERS,
                new Message.Subscribe(log, 0, 1), READERS));
        Map.of(
                        new GroupCall.Sync(who, 0, new GroupCall.Terms(Duration.ofSeconds(1), false), null), READERS,
                        new GroupCall.Renew(who, 0, 0, null), READERS,
                        new GroupCall.Commit(who, 0, Map.of()), READERS,
                        new GroupCall.Leave("billing", "w1", null), READERS,
                        new GroupCall.Inspect(null), WATCHERS,
                        new GroupCall.Reset("billing", ResetTo.earliest(), false), ADMINS,
                        new GroupCall.Delete("billing"), ADMINS)
                .forEach((call, allowed) -> frames.put(new Message.Coordinate(log.topicId(), call), allowed));
        return frames;
    }

    /** What else a client may send names no log, and acts only on the stream's own subscriptions. */
    private static List<Class<?>> kindsOfRequest() {
        List<Class<?>> kinds = new ArrayList<>(List.of(Message.class.getPermittedSubclasses()));
        kinds.addAll(List.of(Message.LogRequest.class.getPermittedSubclasses()));
        kinds.addAll(List.of(GroupCall.class.getPermittedSubclasses()));
        kinds.removeAll(List.of(Message.LogRequest.class, Message.Coordinate.class));
        kinds.removeAll(List.of(Message.Credit.class, Message.Unsubscribe.class, Message.Heartbeat.class));
        kinds.removeAll(List.of(Message.Reply.class, Message.Hello.class, Message.Leader.class, Message.Member.class));
        return kinds;
    }

    private List<String> guardedRoutes() {
        return routes().resources().stream()
                .flatMap(resource ->
                        resource.operations().keySet().stream().map(method -> method + " " + resource.template()))
                .filter(route -> !PUBLIC.contains(route))
                .toList();
    }

    private static Set<String> allowedOn(String route) {
        String key = route.replace(Api.SHARD, "T").replace(Api.TOPIC, "T");
        assertThat(ROUTES).containsKey(key);
        return ROUTES.get(key);
    }

    private Answer send(String route, String... headers) throws IOException {
        return call(route.replace("{topic}", "orders").replaceAll("\\{\\w+}", "1"), headers);
    }
}
