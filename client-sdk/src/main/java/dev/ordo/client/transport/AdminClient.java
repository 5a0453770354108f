package dev.ordo.client.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicNames;
import dev.ordo.protocol.TopicPage;
import dev.ordo.protocol.TopicPatch;
import dev.ordo.protocol.TopicSettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Topic and cluster requests over HTTP, tried on one broker after another. Thread-safe; fails with ProblemException. */
public final class AdminClient {
    private static final int CONNECT_TIMEOUT_MILLIS = 2_000;
    private static final int FIRST_READ_TIMEOUT_MILLIS = 2_000;
    /** A broker answers within ten seconds, if only to say that it cannot. */
    private static final int MAX_READ_TIMEOUT_MILLIS = 12_000;

    private static final int TOPICS_PER_PAGE = 100;

    private record NamesCluster(@Nullable UUID clusterId) {}

    private final CopyOnWriteArrayList<BrokerUrl> urls;
    private final List<BrokerUrl> given;
    private final Duration deadline;
    private final Access access;
    private volatile @Nullable UUID clusterId;
    private volatile boolean everAnswered;
    private volatile int preferred;
    private volatile boolean everReached;

    public AdminClient(List<BrokerUrl> urls, Duration deadline, Access access) {
        this.given = urls;
        this.access = access;
        this.urls = new CopyOnWriteArrayList<>(urls);
        this.deadline = deadline;
    }

    public TopicDescription create(String name, TopicSettings settings) {
        return new Request("PUT", pathOf(name), Json.write(settings), deadline).read(TopicDescription.class);
    }

    public TopicDescription describe(String name, Duration allowed) {
        return new Request("GET", pathOf(name), null, allowed).read(TopicDescription.class);
    }

    public TopicDescription alter(String name, TopicPatch patch) {
        return new Request("PATCH", pathOf(name), patch.toJson(), deadline).read(TopicDescription.class);
    }

    public List<TopicDescription> list() {
        List<TopicDescription> topics = new ArrayList<>();
        String cursor = null;
        do {
            String path = "/v1/topics?limit=" + TOPICS_PER_PAGE
                    + (cursor == null ? "" : "&cursor=" + URLEncoder.encode(cursor, UTF_8));
            TopicPage page = new Request("GET", path, null, deadline).read(TopicPage.class);
            topics.addAll(page.topics());
            cursor = page.cursor();
        } while (cursor != null);
        return List.copyOf(topics);
    }

    public void delete(String name) {
        remove(pathOf(name), ErrorCode.TOPIC_NOT_FOUND);
    }

    /** Deletes what is at the path. It is no failure if an attempt whose answer was lost has left it {@code missing}. */
    public void remove(String path, ErrorCode missing) {
        Request request = new Request("DELETE", path, new byte[0], deadline);
        try {
            request.send();
        } catch (ProblemException e) {
            boolean earlierAttemptDeletedIt = request.maybeDone && e.problem().code() == missing;
            if (!earlierAttemptDeletedIt) {
                throw e;
            }
        }
    }

    public ClusterStatus status() {
        ClusterStatus status = get("/v1/cluster", ClusterStatus.class);
        if (clusterId == null) {
            clusterId = status.clusterId();
        }
        return status;
    }

    public <T> T get(String path, Class<T> type) {
        return new Request("GET", path, null, deadline).read(type);
    }

    /** Sends a change that is safe to repeat. The body, if there is one, goes as JSON. */
    public <T> T change(String method, String path, @Nullable Object body, Class<T> type) {
        return new Request(method, path, body == null ? new byte[0] : Json.write(body), deadline).read(type);
    }

    /** Adds a URL that the cluster advertises, so that requests outlive the brokers first given. */
    public void learn(BrokerUrl url) {
        if (access.accepts(url)) {
            urls.addIfAbsent(url);
        }
    }

    Access access() {
        return access;
    }

    /** The cluster's id in the body of a {@code 401}, or in its status. */
    static @Nullable UUID clusterIdIn(byte[] body) {
        try {
            return Json.readResponse(body, NamesCluster.class).clusterId();
        } catch (ProblemException notOrdos) {
            return null;
        }
    }

    private static String pathOf(String topic) {
        return "/v1/topics/" + TopicNames.check(topic);
    }

    /** One request through all its attempts. It is a write if it has a body, even an empty one. */
    private final class Request {
        private final String method;
        private final String path;
        private final byte @Nullable [] body;
        private final Deadline end;
        private int readTimeoutMillis;
        private boolean maybeDone;
        private @Nullable String tlsTrouble;
        private BrokerUrl url = urls.get(preferred);

        Request(String method, String path, byte @Nullable [] body, Duration allowed) {
            this.method = method;
            this.path = path;
            this.body = body;
            this.end = Deadline.after(allowed);
            // A read is cheap to ask again elsewhere, so a paused broker need not hold it up for long.
            this.readTimeoutMillis = body == null ? FIRST_READ_TIMEOUT_MILLIS : MAX_READ_TIMEOUT_MILLIS;
        }

        <T> T read(Class<T> type) {
            byte[] response = send();
            try {
                return Json.readResponse(response, type);
            } catch (ProblemException e) {
                throw new ProblemException(notABroker(HttpURLConnection.HTTP_OK));
            }
        }

        byte[] send() {
            Backoff backoff = new Backoff();
            int first = preferred;
            for (int attempt = 0; ; attempt++) {
                int index = (first + attempt) % urls.size();
                url = urls.get(index);
                Problem problem;
                try {
                    byte[] response = attempt();
                    preferred = index;
                    return response;
                } catch (ProblemException e) {
                    problem = e.problem();
                }
                maybeDone |= problem.outcome() == Outcome.UNKNOWN;
                if (!everReached && attempt + 1 >= urls.size()) {
                    String all = urls.stream().map(BrokerUrl::toString).collect(Collectors.joining(", "));
                    throw failure(Problem.of(
                            ErrorCode.UNAVAILABLE,
                            Objects.requireNonNullElse(
                                    tlsTrouble, "no broker answers at " + all + "; start one, or check the URL")));
                }
                if (!problem.code().retriable()) {
                    throw failure(problem);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(backoff.nextMillis()));
                if (Thread.currentThread().isInterrupted()) {
                    throw failure(Problem.of(ErrorCode.TIMEOUT, "interrupted while retrying: " + problem.detail()));
                }
                if (end.hasPassed()) {
                    throw failure(end.missed(problem));
                }
            }
        }

        private byte[] attempt() {
            String authorization = access.authorization();
            if (authorization != null && !given.contains(url)) {
                requireOurs();
            }
            HttpCall.Response response;
            try {
                response = call(url, method, path, body, authorization);
            } catch (HttpCall.NotConnected e) {
                // A handshake that is merely slow shows that something is there.
                if (e.getCause() instanceof SocketTimeoutException slow
                        && String.valueOf(slow.getMessage()).startsWith("Read")) {
                    everReached = true;
                    readTimeoutMillis = Math.min(2 * readTimeoutMillis, MAX_READ_TIMEOUT_MILLIS);
                }
                throw new ProblemException(silence(e));
            } catch (IOException e) {
                if (!(e instanceof InterruptedIOException)) {
                    requireNoTlsThere();
                }
                everReached = true;
                readTimeoutMillis = Math.min(2 * readTimeoutMillis, MAX_READ_TIMEOUT_MILLIS);
                throw new ProblemException(silence(e).withOutcome(Outcome.UNKNOWN));
            }
            if (response.status() < 0) {
                requireNoTlsThere();
            }
            everReached = true;
            everAnswered = true;
            if (response.status() == HttpURLConnection.HTTP_UNAUTHORIZED && response.body().length == 0) {
                throw new ProblemException(problemIn(response.status(), look("/v1/whoami", authorization)));
            }
            if (response.status() / 100 != 2) {
                throw new ProblemException(problemIn(response.status(), response.body()));
            }
            return response.body();
        }

        /** Behind a port forward, or once a broker has gone, an advertised URL may lead to another cluster. */
        private void requireOurs() {
            UUID there = clusterIdIn(look("/v1/cluster", null));
            if (there == null || !there.equals(clusterId)) {
                throw new ProblemException(ErrorCode.UNAVAILABLE, "no broker of this cluster answers at " + url);
            }
        }

        /** A port that speaks TLS hangs up on plain HTTP, which would otherwise be retried until the deadline. */
        private void requireNoTlsThere() {
            if (everAnswered || url.tls()) {
                return;
            }
            BrokerUrl secure = new BrokerUrl(url.host(), url.port(), true);
            try {
                call(secure, "GET", "/livez", null, null);
            } catch (IOException e) {
                if (!TlsTrouble.isAboutCertificate(e)) {
                    return;
                }
            }
            tlsTrouble = "the broker at %s speaks TLS; write %s".formatted(url, secure);
            throw new ProblemException(ErrorCode.UNAVAILABLE, tlsTrouble);
        }

        private byte[] look(String at, @Nullable String authorization) {
            try {
                return call(url, "GET", at, null, authorization).body();
            } catch (IOException e) {
                throw new ProblemException(silence(e));
            }
        }

        private HttpCall.Response call(
                BrokerUrl broker, String verb, String at, byte @Nullable [] content, @Nullable String authorization)
                throws IOException {
            return new HttpCall(
                            verb,
                            URI.create(broker + at),
                            content,
                            authorization,
                            access::context,
                            withinDeadline(CONNECT_TIMEOUT_MILLIS),
                            withinDeadline(readTimeoutMillis))
                    .send();
        }

        private Problem problemIn(int status, byte[] response) {
            Problem problem;
            try {
                problem = Problem.fromJson(response);
            } catch (ProblemException e) {
                problem = notABroker(status);
            }
            boolean inDoubt = problem.outcome() == null && status >= HttpURLConnection.HTTP_INTERNAL_ERROR;
            return inDoubt ? problem.withOutcome(Outcome.UNKNOWN) : problem;
        }

        /** A proxy's own 5xx passes when its broker is back. Anything else will not. */
        private Problem notABroker(int status) {
            return Problem.of(
                    status >= HttpURLConnection.HTTP_INTERNAL_ERROR ? ErrorCode.UNAVAILABLE : ErrorCode.NOT_FOUND,
                    "%s answered with status %d, but not as an Ordo broker would; check the URL"
                            .formatted(url, status));
        }

        private Problem silence(IOException cause) {
            TlsTrouble.explain(url, cause).ifPresent(trouble -> tlsTrouble = trouble);
            return Problem.of(ErrorCode.UNAVAILABLE, TlsTrouble.orSilence(url, cause));
        }

        private ProblemException failure(Problem problem) {
            Outcome outcome = body == null ? null : maybeDone ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN;
            return new ProblemException(new Problem(problem.code(), problem.detail(), outcome, problem.fields()));
        }

        private int withinDeadline(int millis) {
            return (int) Math.max(1, Math.min(millis, TimeUnit.NANOSECONDS.toMillis(end.remainingNanos())));
        }
    }
}
