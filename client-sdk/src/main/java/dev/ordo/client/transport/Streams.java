package dev.ordo.client.transport;

import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Partitioner;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.TopicDescription;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;

/**
 * A client's event loop, with the connections and routes that all its producers and readers share. Only {@link
 * #execute}, {@link #ask} and {@link #close} are for other threads.
 */
public final class Streams implements AutoCloseable {
    static final long TICK_MILLIS = 100;

    private static final Problem CLOSED = Problem.of(ErrorCode.UNAVAILABLE, "this Ordo client was closed");

    private final Vertx vertx;
    private final Context loop;
    private final Duration deadline;
    private final Brokers brokers;
    private final Map<LogId, Route> routes = new HashMap<>();
    private final Map<LogId, LogId> entrances = new HashMap<>();
    private final Set<Activity> activities = new LinkedHashSet<>();
    private boolean closed;

    /** Starts to connect to the given URLs, and to those that the cluster advertises. */
    public Streams(List<BrokerUrl> given, AdminClient admin, Duration deadline) {
        ClusterStatus cluster = admin.status();
        this.deadline = deadline;
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                // No user code runs on the loop, so this check could only complain about a paused process.
                .setMaxEventLoopExecuteTime(Long.MAX_VALUE)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        loop = vertx.getOrCreateContext();
        brokers = new Brokers(
                vertx.createWebSocketClient(admin.access().streamOptions()),
                admin.access(),
                given,
                cluster,
                admin::learn,
                leader -> route(leader.log()).follow(leader.brokerId()));
        execute(this::tick);
    }

    /** Runs a task on the event loop, after those submitted before it. */
    public void execute(Runnable task) {
        try {
            loop.runOnContext(ignored -> task.run());
        } catch (RejectedExecutionException e) {
            throw new IllegalStateException(CLOSED.detail(), e);
        }
    }

    /** Retries a request that is safe to repeat until the deadline. The future completes on the event loop. */
    public <R extends Message.Reply> CompletableFuture<R> ask(Message.LogRequest request, Class<R> replyType) {
        return start(new Query<>(this, request, replyType, false, Deadline.after(deadline)));
    }

    /** The same for a request that changes something. A failure says what became of it, over all attempts. */
    public <R extends Message.Reply> CompletableFuture<R> change(Message.LogRequest request, Class<R> replyType) {
        return start(new Query<>(this, request, replyType, true, Deadline.after(deadline)));
    }

    private <R extends Message.Reply> CompletableFuture<R> start(Query<R> query) {
        execute(query::start);
        return query.result();
    }

    public Route route(LogId log) {
        return routes.computeIfAbsent(log, ignored -> new Route(brokers));
    }

    /** The shard at whose leader this client reads a log. Any shard of a global topic leads to all of it, so readers spread. */
    public LogId entrance(LogId log) {
        return entrances.getOrDefault(log, log);
    }

    /** Takes a description's word for the leaders of logs about which no broker has said anything newer. */
    public void learnLeaders(TopicDescription topic) {
        if (topic.logs() < topic.shards()) {
            entrances.putIfAbsent(
                    new LogId(topic.id(), 0), new LogId(topic.id(), Partitioner.keyless(null, topic.shards())));
        }
        for (TopicDescription.Placement placement : topic.placement()) {
            if (placement.leader() != null) {
                route(new LogId(topic.id(), placement.shard())).suggest(placement.leader());
            }
        }
    }

    /** Ticks the activity until it asks for no more, and abandons it if the client closes first. */
    public void watch(Activity activity) {
        if (closed) {
            activity.abandon(CLOSED);
        } else {
            activities.add(activity);
        }
    }

    /** Runs a task in a later turn of the event loop, unless the client has been closed by now. */
    public void later(long millis, Runnable task) {
        if (closed) {
            return;
        }
        if (millis == 0) {
            execute(task);
        } else {
            vertx.setTimer(millis, ignored -> task.run());
        }
    }

    @Override
    public void close() {
        CompletableFuture<Void> abandoned = new CompletableFuture<>();
        execute(() -> {
            closed = true;
            List.copyOf(activities).forEach(activity -> activity.abandon(CLOSED));
            activities.clear();
            brokers.close();
            abandoned.complete(null);
        });
        abandoned.join();
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    /** Each tick sets the next. A periodic timer would catch up after a pause, and count that as brokers' silence. */
    private void tick() {
        if (closed) {
            return;
        }
        later(TICK_MILLIS, this::tick);
        brokers.tick();
        for (Activity activity : List.copyOf(activities)) {
            if (!activity.tick()) {
                activities.remove(activity);
            }
        }
    }
}
