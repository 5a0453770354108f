package dev.ordo.broker.http;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.budget.Budgets;
import dev.ordo.broker.core.Cluster;
import dev.ordo.broker.core.Logs;
import dev.ordo.broker.core.Topics;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Timeouts;
import dev.ordo.broker.http.read.Feeds;
import dev.ordo.protocol.FrameSocket;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The broker's client port, open. */
public final class FrontEnd implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FrontEnd.class);

    /** Time for appends under way to get their answers at shutdown; it is too short to hold a stop for a long poll. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    /** Vert.x gives servers that ask for the same negative port the same free one. */
    private static final AtomicInteger FREE_PORT_KEYS = new AtomicInteger();

    private final Vertx vertx;
    private final String deployment;
    private final List<HttpServer> servers;
    private final int port;

    private FrontEnd(Vertx vertx, String deployment, List<HttpServer> servers) {
        this.vertx = vertx;
        this.deployment = deployment;
        this.servers = servers;
        this.port = servers.get(0).actualPort();
    }

    /** Completes once the port listens, or fails with the reason that it cannot. */
    public static CompletableFuture<FrontEnd> start(
            Vertx vertx,
            FrontEndOptions options,
            Logs logs,
            Topics topics,
            Cluster cluster,
            PrometheusMeterRegistry meters) {
        Budgets budgets = Budgets.defaults();
        publish(budgets, meters);
        return start(
                vertx,
                options,
                context -> new Loop(context, workers(vertx, options), logs, topics, budgets, Timeouts.DEFAULTS),
                cluster,
                meters);
    }

    static CompletableFuture<FrontEnd> start(
            Vertx vertx,
            FrontEndOptions options,
            Function<Context, Loop> loops,
            Cluster cluster,
            PrometheusMeterRegistry meters) {
        int port = options.port() == 0 ? FREE_PORT_KEYS.decrementAndGet() : options.port();
        List<HttpServer> servers = new CopyOnWriteArrayList<>();
        Feeds feeds = new Feeds();
        ClientBytes bytes = new ClientBytes(meters);
        Supplier<Deployable> listeners = () -> context -> {
            Loop loop = loops.apply(context);
            Routes routes = Api.routes(loop, feeds, options.brokerId(), cluster, meters);
            Connections connections = new Connections(loop);
            Dispatcher dispatcher =
                    new Dispatcher(loop, routes, new SiteGuard(options), connections, new RequestTimers(meters));
            return vertx.createHttpServer(serverOptions())
                    .connectionHandler(connection -> {
                        bytes.count(connection);
                        connections.accept(connection);
                    })
                    .requestHandler(dispatcher::onRequest)
                    .invalidRequestHandler(dispatcher::onMalformedRequest)
                    .exceptionHandler(failure -> LOG.debug("A client's connection failed", failure))
                    .listen(port, options.host())
                    .map(servers::add);
        };
        return vertx.deployVerticle(listeners, new DeploymentOptions().setInstances(options.eventLoops()))
                .map(deployment -> new FrontEnd(vertx, deployment, servers))
                .toCompletionStage()
                .toCompletableFuture();
    }

    public int port() {
        return port;
    }

    /** Stops listening, lets requests finish for a moment, and closes every connection. Not for an event loop. */
    @Override
    public void close() {
        Future.join(servers.stream().map(server -> server.shutdown(GRACE)).toList())
                .eventually(() -> vertx.undeploy(deployment))
                .onFailure(failure -> LOG.debug("The front end did not close cleanly", failure))
                .otherwiseEmpty()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    /** A pool of its own, so that large bodies queue behind each other and not in front of anything else. */
    private static WorkerExecutor workers(Vertx vertx, FrontEndOptions options) {
        return vertx.createSharedWorkerExecutor("ordo-http-worker", options.eventLoops() + 1);
    }

    private static HttpServerOptions serverOptions() {
        return FrameSocket.configure(new HttpServerOptions())
                .setHttp2ClearTextEnabled(false)
                .setMaxInitialLineLength(Dispatcher.MAX_HEAD_BYTES)
                .setMaxHeaderSize(Dispatcher.MAX_HEAD_BYTES)
                .setMaxChunkSize(256 << 10);
    }

    private static void publish(Budgets budgets, MeterRegistry meters) {
        budgets.byName()
                .forEach((name, budget) -> Gauge.builder("ordo.frontend.budget.used", budget, Budget::used)
                        .description("How much clients hold of each of the front end's budgets")
                        .tag("budget", name)
                        .register(meters));
    }
}
