package dev.ordo.broker.http.exchange;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.security.Caller;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupNames;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request from its head to its answer, and the memory that it holds meanwhile. */
public final class Exchange {
    public static final Problem STOPPING = Problem.of(ErrorCode.UNAVAILABLE, "this broker is stopping");

    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);
    private static final Set<HttpMethod> WRITES =
            Set.of(HttpMethod.POST, HttpMethod.PUT, HttpMethod.PATCH, HttpMethod.DELETE);

    /** A client that sends one of these relies on it, so a write that ignored it would be worse than a refusal. */
    private static final List<String> PRECONDITIONS = List.of("If-Match", "If-None-Match", "If-Unmodified-Since");

    private final HttpServerRequest request;
    private final Loop loop;
    private final List<Budget.Lease> leases = new ArrayList<>(2);
    private List<String> pathArguments = List.of();
    private Query query = Query.EMPTY;
    private boolean writing;
    private Caller caller = Caller.ANYONE;
    private @Nullable ProblemException withdrawal;
    private Runnable onAbandoned = () -> {};

    public Exchange(HttpServerRequest request, Loop loop) {
        this.request = request;
        this.loop = loop;
    }

    /** Takes what the path's placeholders matched, and refuses what the endpoint would otherwise ignore. */
    public void bind(List<String> arguments, List<String> parameters) {
        pathArguments = arguments;
        query = Query.parse(request.query(), parameters);
        for (String header : PRECONDITIONS) {
            if (WRITES.contains(request.method()) && request.headers().contains(header)) {
                throw ProblemException.invalid("the " + header + " header is not supported; leave it out."
                        + " Appends and fences take conditions in 'if', or in the query, such as if.next_offset");
            }
        }
    }

    public HttpServerRequest request() {
        return request;
    }

    public Loop loop() {
        return loop;
    }

    public Query query() {
        return query;
    }

    /** What the path's placeholder of that number matched, decoded. */
    public String pathArgument(int index) {
        return pathArguments.get(index);
    }

    public Caller caller() {
        return caller;
    }

    public void admit(Caller identified) {
        caller = identified;
    }

    /** The caller's token has ended. Nothing is written from now on, and an endpoint that waits is told to stop. */
    public void withdraw(ProblemException reason) {
        withdrawal = reason;
        onAbandoned.run();
    }

    /** Why the caller may no longer be served, or null. */
    public @Nullable ProblemException withdrawal() {
        return withdrawal;
    }

    /** Whether the client has left, or may no longer be served. Then the endpoint's answer is never sent. */
    public boolean isAbandoned() {
        return withdrawal != null || request.response().closed();
    }

    /** Replaces what is run at that moment. */
    public void onAbandoned(Runnable handler) {
        onAbandoned = handler;
        request.response().closeHandler(closed -> handler.run());
    }

    /** Whether a change may be under way, whose true outcome the client must be told. */
    public boolean isWriting() {
        return writing;
    }

    public TopicPath topicPath() {
        return TopicPath.of(pathArguments);
    }

    /** For a path whose second placeholder is no shard. */
    public TopicPath wholeTopic() {
        return TopicPath.of(pathArguments.subList(0, 1));
    }

    public String groupName() {
        return GroupNames.checkGroup(pathArguments.get(1));
    }

    /** Keeps the lease until the answer has left, or the client has. */
    public Budget.Lease hold(Budget.Lease lease) {
        leases.add(lease);
        return lease;
    }

    /** From here on, a failure of the broker's that names no outcome may have left something written. */
    public void startWriting() {
        if (withdrawal != null && !writing) {
            throw withdrawal;
        }
        writing = true;
    }

    /** The answer for a request that failed. */
    public Response refusal(Throwable failure) {
        Problem problem = problemOf(failure);
        if (problem.outcome() == null && WRITES.contains(request.method())) {
            boolean unknown = writing && problem.code().status() >= 500;
            problem = problem.withOutcome(unknown ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN);
        }
        if (problem.code() == ErrorCode.OVERLOADED || problem.code() == ErrorCode.UNAVAILABLE) {
            request.response().putHeader("retry-after", "1");
        }
        if (problem.code() == ErrorCode.UNAUTHENTICATED) {
            request.response().putHeader("www-authenticate", "Bearer realm=\"ordo\"");
        }
        return Response.problem(problem);
    }

    /** The future completes once the answer has left, or the connection has closed. */
    public Future<Void> send(Response answer) {
        HttpServerResponse response = request.response();
        Future<Void> sent = Future.succeededFuture();
        if (answer.status() != Response.SWITCHED_PROTOCOLS && !response.closed() && !response.ended()) {
            // A stream has sent its head already.
            if (!response.headWritten()) {
                response.setStatusCode(answer.status());
                if (answer.contentType() != null) {
                    response.putHeader(HttpHeaders.CONTENT_TYPE, answer.contentType());
                }
            }
            sent = response.end(answer.body());
        }
        return sent.andThen(done -> leases.forEach(Budget.Lease::close));
    }

    /** What a client is told of a failure. One that nobody expected is logged instead. */
    public Problem problemOf(Throwable failure) {
        if (failure instanceof ProblemException expected) {
            return expected.problem();
        }
        if (failure instanceof RejectedExecutionException) {
            // The workers' queue has no limit, so they refuse only once the front end has closed.
            return STOPPING;
        }
        LOG.error("Failed to answer {} {}", request.method(), request.path(), failure);
        return Problem.of(ErrorCode.INTERNAL, "the broker failed to answer; its log has the cause");
    }
}
