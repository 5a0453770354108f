package dev.ordo.broker.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.budget.Budgets;
import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Timeouts;
import dev.ordo.broker.http.read.Feeds;
import dev.ordo.broker.security.Gate;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * A front end on a real socket, over a {@link FakeCore} with a global topic "log" and a topic "orders" of 4 shards.
 * After each test, every budget must be whole again.
 */
public abstract class FrontEndFixture {
    protected static final String LOG = "/v1/topics/log/records";
    protected static final String ORDERS = "/v1/topics/orders/records";
    protected static final String JSON = "application/json";
    protected static final String NDJSON = "application/x-ndjson";
    protected static final String TEXT = "text/plain";
    protected static final Duration LONG = Duration.ofSeconds(60);
    protected static final Duration BRIEF = Duration.ofMillis(300);

    protected static Vertx vertx;

    protected final FakeCore core = new FakeCore();
    protected final Budgets budgets = Budgets.defaults();
    protected final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    protected Timeouts timeouts = new Timeouts(LONG, LONG, LONG, LONG);
    protected final FakeTokens tokens = new FakeTokens(core);
    protected Gate gate = new Gate(null, tokens, InstantSource.system());

    private final List<Wire> wires = new ArrayList<>();
    private FrontEnd frontEnd;

    @BeforeAll
    static void startVertx() {
        vertx = Vertx.vertx();
    }

    @AfterAll
    static void stopVertx() {
        vertx.close().await();
    }

    @BeforeEach
    void createTopics() {
        core.topic("log", 1);
        core.topic("orders", 4);
    }

    @AfterEach
    void nothingIsLeftHeld() throws IOException {
        for (Wire wire : wires) {
            wire.close();
        }
        try {
            eventually(() -> assertThat(budgets.byName().values())
                    .extracting(Budget::used)
                    .containsOnly(0L));
            eventually(() -> assertThat(core.waitingFetches()).isZero());
        } finally {
            if (frontEnd != null) {
                frontEnd.close();
            }
        }
    }

    /** Starts the front end at its first use, so that a test may change {@link #timeouts} before. */
    protected int port() {
        if (frontEnd == null) {
            FrontEndOptions options =
                    new FrontEndOptions(1, "127.0.0.1", 0, 2, List.of("ordo.test"), List.of("https://app.test"));
            frontEnd = FrontEnd.start(
                            vertx,
                            options,
                            backend(),
                            null,
                            context -> new Loop(
                                    context,
                                    vertx.createSharedWorkerExecutor("test", 2),
                                    core,
                                    core,
                                    budgets,
                                    timeouts))
                    .join();
        }
        return frontEnd.port();
    }

    Routes routes() {
        Loop loop = new Loop(vertx.getOrCreateContext(), null, core, core, budgets, timeouts);
        return Api.routes(loop, new Feeds(), 1, backend(), null);
    }

    Backend backend() {
        return new Backend(core, core, core, new NoMaintenance(), gate, meters);
    }

    protected Wire connect() throws IOException {
        Wire wire = new Wire(port());
        wires.add(wire);
        return wire;
    }

    protected Answer call(String methodAndPath, String... headers) throws IOException {
        return connect().head(methodAndPath, headers).answer();
    }

    protected Answer get(String path) throws IOException {
        return call("GET " + path);
    }

    protected Answer put(String path, String body) throws IOException {
        return upload(connect(), "PUT " + path, "application/x-www-form-urlencoded", body.getBytes(UTF_8));
    }

    protected Answer post(String path, String type, String body, String... headers) throws IOException {
        return upload(connect(), "POST " + path, type, body.getBytes(UTF_8), headers);
    }

    protected static Answer upload(Wire wire, String methodAndPath, String type, byte[] body, String... headers)
            throws IOException {
        return wire.upload(methodAndPath, type, body, headers);
    }

    protected static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(assertion);
    }
}
