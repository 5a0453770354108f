package dev.ordo.client.transport;

import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.FrameSocket;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import io.vertx.core.http.UpgradeRejectedException;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketConnectOptions;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one connection open to every broker that it can reach, so that a fail-over has no connecting to do.
 *
 * <p>A URL proves nothing: behind a port forward or a proxy, an advertised one may lead nowhere, or to another cluster.
 * A connection counts as the broker that its {@code Hello} names, and only if that is of this cluster. The token
 * goes to an advertised URL only after that has refused a handshake without it, in this cluster's name.
 */
final class Brokers {
    private static final long CONNECT_TIMEOUT_MILLIS = 2_000;
    private static final long FIRST_REDIAL_MILLIS = 250;
    private static final long MAX_REDIAL_MILLIS = 8_000;

    private final WebSocketClient client;
    private final Access access;
    private final Consumer<BrokerUrl> onVerified;
    private final Consumer<Message.Leader> onLeader;
    private final Map<BrokerUrl, Endpoint> endpoints = new LinkedHashMap<>();
    private final NavigableMap<Integer, Connection> open = new TreeMap<>();
    private @Nullable UUID clusterId;
    private Problem lastProblem;
    private boolean closed;

    Brokers(
            WebSocketClient client,
            Access access,
            List<BrokerUrl> given,
            ClusterStatus cluster,
            Consumer<BrokerUrl> onVerified,
            Consumer<Message.Leader> onLeader) {
        this.client = client;
        this.access = access;
        this.onVerified = onVerified;
        this.onLeader = onLeader;
        clusterId = cluster.clusterId();
        lastProblem = Problem.of(ErrorCode.UNAVAILABLE, "no broker answers at " + given.get(0));
        given.forEach(url -> endpoints.put(url, new Endpoint(url, true)));
        cluster.brokers().forEach(broker -> advertised(broker.id(), broker.url()));
    }

    @Nullable
    Connection connectionTo(int brokerId) {
        return open.get(brokerId);
    }

    /** The next broker's connection, going round by id. */
    @Nullable
    Connection connectionAfter(int brokerId) {
        if (open.isEmpty()) {
            dial();
            return null;
        }
        return Objects.requireNonNullElse(open.higherEntry(brokerId), open.firstEntry())
                .getValue();
    }

    /** What last went wrong at one of the URLs that the user gave. It is not retriable if a broker refuses the token, and every other has been tried. */
    Problem lastProblem() {
        Collection<Endpoint> all = endpoints.values();
        return all.stream().anyMatch(endpoint -> endpoint.endedAtNanos == null)
                ? lastProblem
                : all.stream()
                        .map(endpoint -> endpoint.denial)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(lastProblem);
    }

    void tick() {
        connections().forEach(Connection::tick);
        dial();
    }

    void close() {
        closed = true;
        connections().forEach(connection -> connection.drop("the client was closed"));
    }

    private List<Connection> connections() {
        return endpoints.values().stream()
                .map(endpoint -> endpoint.connection)
                .filter(Objects::nonNull)
                .toList();
    }

    private void dial() {
        for (Endpoint endpoint : endpoints.values()) {
            if (endpoint.isDue()) {
                endpoint.dial();
            }
        }
    }

    private void advertised(int brokerId, String url) {
        BrokerUrl.tryParse(url).filter(access::accepts).ifPresent(parsed -> {
            Endpoint endpoint = endpoints.computeIfAbsent(parsed, ignored -> new Endpoint(parsed, false));
            endpoint.redialMillis = FIRST_REDIAL_MILLIS;
            if (endpoint.brokerId == null && !endpoint.given) {
                endpoint.brokerId = brokerId;
            }
        });
    }

    /** A URL, and the one connection or attempt that it may have. */
    private final class Endpoint implements Connection.Listener {
        private final BrokerUrl url;
        private final boolean given;
        private @Nullable Integer brokerId;
        private @Nullable Connection connection;
        private @Nullable Problem denial;
        private boolean busy;
        private @Nullable Long endedAtNanos;
        private long redialMillis = FIRST_REDIAL_MILLIS;

        Endpoint(BrokerUrl url, boolean given) {
            this.url = url;
            this.given = given;
        }

        boolean isDue() {
            boolean redundant = brokerId != null && open.containsKey(brokerId);
            boolean verifiable = given || clusterId != null;
            long wait = TimeUnit.MILLISECONDS.toNanos(open.isEmpty() ? Backoff.MAX_MILLIS : redialMillis);
            return !closed
                    && !busy
                    && !redundant
                    && verifiable
                    && (endedAtNanos == null || System.nanoTime() - endedAtNanos >= wait);
        }

        void dial() {
            busy = true;
            connect(given ? access.authorization() : null);
        }

        private void connect(@Nullable String authorization) {
            WebSocketConnectOptions options = new WebSocketConnectOptions()
                    .setHost(url.host())
                    .setPort(url.port())
                    .setSsl(url.tls())
                    .setURI(FrameSocket.PATH)
                    .setAllowOriginHeader(false)
                    .setTimeout(CONNECT_TIMEOUT_MILLIS);
            if (authorization != null) {
                options.putHeader("Authorization", authorization);
            }
            client.connect(options)
                    .onComplete(
                            socket -> connection = new Connection(url, socket, this),
                            cause -> failed(cause, authorization != null));
        }

        private void failed(Throwable cause, boolean showedToken) {
            denial = null;
            if (cause instanceof UpgradeRejectedException refusal
                    && refusal.getStatus() == ErrorCode.UNAUTHENTICATED.status()) {
                byte[] body = refusal.getBody().getBytes();
                UUID there = AdminClient.clusterIdIn(body);
                if (there != null && there.equals(clusterId)) {
                    if (!showedToken && access.authorization() != null && !closed) {
                        connect(access.authorization());
                        return;
                    }
                    denial = Problem.fromJson(body);
                }
            }
            ended(TlsTrouble.orSilence(url, cause));
        }

        @Override
        public void onHello(Connection greeted, Message.Hello hello) {
            if (hello.version() != Message.VERSION) {
                greeted.drop(
                        "it speaks version %d of the stream protocol, and this client version %d; upgrade the older"
                                .formatted(hello.version(), Message.VERSION));
            } else if (clusterId != null && !clusterId.equals(hello.clusterId())) {
                greeted.drop("it belongs to another cluster than the one this client began with; connect anew");
            } else {
                denial = null;
                clusterId = hello.clusterId();
                brokerId = hello.brokerId();
                redialMillis = FIRST_REDIAL_MILLIS;
                onVerified.accept(url);
                if (open.putIfAbsent(hello.brokerId(), greeted) != null) {
                    greeted.drop("it is already connected at another URL");
                }
            }
        }

        @Override
        public void onLeader(Message.Leader leader) {
            advertised(leader.brokerId(), leader.url());
            onLeader.accept(leader);
        }

        @Override
        public void onMember(Message.Member member) {
            advertised(member.brokerId(), member.url());
        }

        @Override
        public void onClosed(Connection lost, Problem problem) {
            open.remove(lost.brokerId(), lost);
            ended(problem.detail());
        }

        private void ended(String detail) {
            connection = null;
            busy = false;
            endedAtNanos = System.nanoTime();
            redialMillis = Math.min(2 * redialMillis, MAX_REDIAL_MILLIS);
            if (given) {
                lastProblem = Problem.of(ErrorCode.UNAVAILABLE, detail);
            }
        }
    }
}
