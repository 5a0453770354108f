package dev.ordo.broker.http;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.budget.Budgets;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Timeouts;
import dev.ordo.broker.http.read.Feeds;
import dev.ordo.broker.security.Certificates;
import dev.ordo.broker.security.Reloading;
import dev.ordo.protocol.FrameSocket;
import dev.ordo.protocol.Tls;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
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
import org.jspecify.annotations.Nullable;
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

    /** Completes once the port listens, with TLS if there are certificates, or fails with the reason that it cannot. */
    public static CompletableFuture<FrontEnd> start(
            Vertx vertx, FrontEndOptions options, Backend backend, @Nullable Reloading<Certificates> certificates) {
        Budgets budgets = Budgets.defaults();
        publish(budgets, backend.meters());
        return start(
                vertx,
                options,
                backend,
                certificates,
                context -> new Loop(
                        context,
                        workers(vertx, options),
                        backend.logs(),
                        backend.topics(),
                        budgets,
                        Timeouts.DEFAULTS));
    }

    static CompletableFuture<FrontEnd> start(
            Vertx vertx,
            FrontEndOptions options,
            Backend backend,
            @Nullable Reloading<Certificates> certificates,
            Function<Context, Loop> loops) {
        int port = options.port() == 0 ? FREE_PORT_KEYS.decrementAndGet() : options.port();
        List<HttpServer> servers = new CopyOnWriteArrayList<>();
        Feeds feeds = new Feeds();
        ClientBytes bytes = new ClientBytes(backend.meters());
        HttpServerOptions serverOptions = serverOptions(certificates == null ? null : certificates.get());
        Supplier<Deployable> listeners = () -> context -> {
            Loop loop = loops.apply(context);
            Sessions sessions = new Sessions(loop, backend.gate());
            Connections connections = new Connections(loop);
            Dispatcher dispatcher = new Dispatcher(
                    loop,
                    Api.routes(loop, feeds, options.brokerId(), backend, sessions),
                    new SiteGuard(options),
                    new TokenGuard(backend.gate(), sessions, backend.cluster()),
                    connections,
                    new RequestTimers(backend.meters()));
            return vertx.createHttpServer(serverOptions)
                    .connectionHandler(connection -> {
                        bytes.count(connection);
                        connections.accept(connection);
                    })
                    .requestHandler(dispatcher::onRequest)
                    .invalidRequestHandler(dispatcher::onMalformedRequest)
                    // Only its kind: the message may quote what was sent, and so a token.
                    .exceptionHandler(failure -> LOG.debug("A client's connection failed: {}", failure.getClass()))
                    .listen(port, options.host())
                    .map(servers::add);
        };
        return vertx.deployVerticle(listeners, new DeploymentOptions().setInstances(options.eventLoops()))
                .map(deployment -> {
                    FrontEnd frontEnd = new FrontEnd(vertx, deployment, servers);
                    if (certificates != null) {
                        certificates.onReload(frontEnd::present);
                    }
                    return frontEnd;
                })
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

    /** Holds for connections from now on. Those that are open stay so. */
    private void present(Certificates certificates) {
        servers.forEach(server -> server.updateSSLOptions(certificates.forClients())
                .onFailure(failure -> LOG.warn("The client port still uses the old certificate", failure)));
    }

    /** A pool of its own, so that large bodies queue behind each other and not in front of anything else. */
    private static WorkerExecutor workers(Vertx vertx, FrontEndOptions options) {
        return vertx.createSharedWorkerExecutor("ordo-http-worker", options.eventLoops() + 1);
    }

    private static HttpServerOptions serverOptions(@Nullable Certificates certificates) {
        HttpServerOptions options = FrameSocket.configure(new HttpServerOptions())
                .setHttp2ClearTextEnabled(false)
                .setMaxInitialLineLength(Dispatcher.MAX_HEAD_BYTES)
                .setMaxHeaderSize(Dispatcher.MAX_HEAD_BYTES)
                .setMaxChunkSize(256 << 10);
        return certificates == null
                ? options
                : options.setSsl(true)
                        .setSslEngineOptions(Tls.engine())
                        .setKeyCertOptions(certificates.forClients().getKeyCertOptions());
    }

    private static void publish(Budgets budgets, MeterRegistry meters) {
        budgets.byName()
                .forEach((name, budget) -> Gauge.builder("ordo.frontend.budget.used", budget, Budget::used)
                        .description("How much clients hold of each of the front end's budgets")
                        .tag("budget", name)
                        .register(meters));
    }
}
