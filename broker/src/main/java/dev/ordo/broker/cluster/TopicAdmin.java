package dev.ordo.broker.cluster;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.core.Topics;
import dev.ordo.broker.metadata.Change;
import dev.ordo.broker.metadata.LiveSettings;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Shard;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.metadata.TopicPlan;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicNames;
import dev.ordo.protocol.TopicPage;
import dev.ordo.protocol.TopicPatch;
import dev.ordo.protocol.TopicSettings;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates, describes, alters and deletes topics. Each request is blocking code, on a worker of its own. */
public final class TopicAdmin implements Topics, AutoCloseable {
    static final String NO_QUORUM =
            "this broker cannot reach a majority of the brokers that hold the metadata; check /v1/cluster";

    private static final int MAX_REQUESTS = 256;

    private final ExecutorService workers = new ThreadPoolExecutor(
            0,
            MAX_REQUESTS,
            30,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new DefaultThreadFactory("ordo-admin", true));
    private final MetadataGroup metadata;
    private final Logs logs;
    private final Census census;
    private final IntPredicate isUp;

    public TopicAdmin(MetadataGroup metadata, Logs logs, Census census) {
        this.metadata = metadata;
        this.logs = logs;
        this.census = census;
        isUp = census::isUp;
    }

    @Override
    public CompletableFuture<Route> route(String name, boolean refresh) {
        Topic known = refresh ? null : metadata.known().live(name);
        return known != null ? completedFuture(routeOf(known)) : run(deadline -> routeOf(find(name, deadline)));
    }

    @Override
    public CompletableFuture<TopicDescription> describe(String name) {
        return run(deadline -> {
            Topic topic = find(name, deadline);
            return census.take().join().describe(topic);
        });
    }

    @Override
    public CompletableFuture<TopicPage> list(@Nullable String cursor, int limit) {
        return list(cursor, limit, "");
    }

    @Override
    public CompletableFuture<TopicPage> list(@Nullable String cursor, int limit, String prefix) {
        return run(deadline -> {
            List<Topic> rest = confirmed(deadline).topics().stream()
                    .filter(topic -> !topic.deleting() && topic.name().startsWith(prefix))
                    .filter(topic -> cursor == null || topic.name().compareToIgnoreCase(cursor) > 0)
                    .toList();
            Census.Result leaders = census.take().join();
            return new TopicPage(
                    rest.stream().limit(limit).map(leaders::describe).toList(),
                    rest.size() > limit ? rest.get(limit - 1).name() : null);
        });
    }

    @Override
    public CompletableFuture<Creation> create(String name, TopicSettings settings) {
        return run(deadline -> {
            TopicPlan plan = new TopicPlan(name, settings);
            UUID id = UUID.randomUUID();
            Metadata cluster = confirmed(deadline);
            Topic topic;
            while ((topic = cluster.holderOf(name)) == null || topic.deleting()) {
                if (topic == null) {
                    cluster = change(new Change.Create(plan.place(id, cluster, isUp)), deadline);
                } else {
                    cluster = finishDelete(topic, deadline);
                }
            }
            plan.checkMatches(topic);
            awaitShards(
                    topic,
                    topic.withCoordinator(null).raftGroups(),
                    Message.Bounds.class::isInstance,
                    "topic '%s' exists, but not all of its shards have a leader yet; repeat the request",
                    deadline);
            return new Creation(census.take().join().describe(topic), topic.id().equals(id));
        });
    }

    @Override
    public CompletableFuture<TopicDescription> alter(String name, TopicPatch patch) {
        return run(deadline -> {
            Metadata cluster = confirmed(deadline);
            Topic topic = cluster.live(TopicNames.check(name));
            // Each round merges with the latest settings, so patches of different fields never undo each other.
            while (topic != null) {
                LiveSettings wanted = topic.patched(patch, cluster);
                if (wanted.isLike(topic.settings())) {
                    return census.take().join().describe(topic);
                }
                UUID id = topic.id();
                cluster = change(new Change.Alter(id, wanted), deadline);
                topic = isLive(id, cluster) ? cluster.topic(id) : null;
            }
            throw notFound(name);
        });
    }

    @Override
    public CompletableFuture<Void> delete(String name) {
        return run(deadline -> {
                    Metadata cluster = confirmed(deadline);
                    Topic topic = cluster.holderOf(TopicNames.check(name));
                    if (topic == null || !topic.name().equals(name)) {
                        throw notFound(name);
                    }
                    while (isLive(topic.id(), cluster)) {
                        cluster = change(new Change.BeginDelete(topic.id()), deadline);
                    }
                    return finishDelete(topic, deadline);
                })
                .thenAccept(cluster -> {});
    }

    /** Finishes a delete whose request did not live to see it through. */
    CompletableFuture<Metadata> resumeDelete(Topic topic) {
        return run(deadline -> finishDelete(topic, deadline));
    }

    @Override
    public void close() {
        workers.shutdown();
    }

    /**
     * The name is freed only once every shard has its seal. Otherwise a broker that missed the delete could acknowledge an
     * append to the old topic after the name was given to a new one.
     */
    private Metadata finishDelete(Topic topic, Deadline deadline) {
        // It may have got a coordinator just before the delete began.
        Topic latest = requireNonNullElse(metadata.known().topic(topic.id()), topic);
        awaitShards(
                topic,
                latest.raftGroups(),
                reply -> reply instanceof Message.Failed failed
                        && failed.problem().code() == ErrorCode.TOPIC_NOT_FOUND,
                "topic '%s' is being deleted, which will finish once each of its shards has a leader; check /v1/cluster",
                deadline);
        Metadata cluster;
        do {
            cluster = change(new Change.FinishDelete(topic.id()), deadline);
        } while (cluster.topic(topic.id()) != null);
        return cluster;
    }

    /** Asks each shard for its tail until it gives the wanted answer. */
    private void awaitShards(
            Topic topic,
            Map<Integer, Shard> groups,
            Predicate<Message.Reply> wanted,
            String otherwise,
            Deadline deadline) {
        Set<Integer> left = ConcurrentHashMap.newKeySet();
        // A lost shard will never answer, and never acknowledge anything either.
        groups.forEach((shard, placed) -> {
            if (!metadata.known().mayBeLost(placed)) {
                left.add(shard);
            }
        });
        afterChange(() -> deadline.retry(otherwise.formatted(topic.name()), () -> {
            CompletableFuture<?>[] asked = left.stream()
                    .map(shard -> logs.send(new Message.Tail(new LogId(topic.id(), shard)))
                            .thenApply(reply -> wanted.test(reply) && left.remove(shard)))
                    .toArray(CompletableFuture[]::new);
            return CompletableFuture.allOf(asked)
                    .thenApply(all -> Optional.of(left).filter(Set::isEmpty));
        }));
    }

    /** Makes one attempt at a change, and returns the metadata after it. */
    private Metadata change(Change change, Deadline deadline) {
        return afterChange(() -> {
            deadline.retry(NO_QUORUM, () -> metadata.propose(change).thenApply(done -> Optional.of(change)));
            return confirmed(deadline);
        });
    }

    /** Once a change has been proposed, a failure no longer means that nothing happened. */
    private static <T> T afterChange(Supplier<T> step) {
        try {
            return step.get();
        } catch (ProblemException e) {
            throw new ProblemException(e.problem().withOutcome(Outcome.UNKNOWN));
        }
    }

    /** Without a quorum a known topic is taken to exist still, but an unknown one is never declared missing. */
    private Topic find(String name, Deadline deadline) {
        TopicNames.check(name);
        Metadata cluster = deadline.retry(
                NO_QUORUM,
                () -> metadata.confirmed()
                        .thenApply(confirmed -> confirmed.or(
                                () -> Optional.of(metadata.known()).filter(known -> known.live(name) != null))));
        Topic topic = cluster.live(name);
        if (topic == null) {
            throw notFound(name);
        }
        return topic;
    }

    private Metadata confirmed(Deadline deadline) {
        return deadline.retry(NO_QUORUM, metadata::confirmed);
    }

    private <T> CompletableFuture<T> run(Function<Deadline, T> request) {
        Deadline deadline = new Deadline();
        try {
            return CompletableFuture.supplyAsync(() -> request.apply(deadline), workers);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(
                    new ProblemException(ErrorCode.OVERLOADED, "too many requests wait for the metadata; slow down"));
        }
    }

    private static boolean isLive(UUID topicId, Metadata cluster) {
        Topic topic = cluster.topic(topicId);
        return topic != null && !topic.deleting();
    }

    private static Route routeOf(Topic topic) {
        return new Route(
                topic.name(), topic.id(), topic.ordering(), topic.shards().size());
    }

    private static ProblemException notFound(String name) {
        return new ProblemException(
                ErrorCode.TOPIC_NOT_FOUND, "there is no topic '%s'; check the name, or create it".formatted(name));
    }
}
