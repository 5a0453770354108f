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
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicNames;
import dev.ordo.protocol.TopicPage;
import dev.ordo.protocol.TopicPatch;
import dev.ordo.protocol.TopicSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Creates, describes, alters and deletes topics. */
public final class TopicAdmin implements Topics, AutoCloseable {
    static final String NO_QUORUM =
            "this broker cannot reach a majority of the brokers that hold the metadata; check /v1/cluster";

    private final MetadataRequests requests;
    private final MetadataGroup metadata;
    private final Logs logs;
    private final Census census;
    private final IntPredicate isUp;

    public TopicAdmin(MetadataGroup metadata, Logs logs, Census census) {
        requests = new MetadataRequests(metadata);
        this.metadata = metadata;
        this.logs = logs;
        this.census = census;
        isUp = census::isUp;
    }

    @Override
    public CompletableFuture<Route> route(String name, boolean refresh) {
        Topic known = refresh ? null : metadata.known().live(name);
        return known != null
                ? completedFuture(routeOf(known))
                : requests.run(deadline -> routeOf(find(name, deadline)));
    }

    @Override
    public CompletableFuture<TopicDescription> describe(String name) {
        return requests.run(deadline -> {
            Topic topic = find(name, deadline);
            return census.take().join().describe(topic);
        });
    }

    @Override
    public CompletableFuture<TopicPage> list(@Nullable String cursor, int limit, String prefix) {
        return requests.run(deadline -> {
            List<Topic> rest = requests.confirmed(deadline).topics().stream()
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
        return requests.run(deadline -> {
            TopicPlan plan = new TopicPlan(name, settings);
            UUID id = UUID.randomUUID();
            Metadata cluster = requests.confirmed(deadline);
            Topic topic;
            while ((topic = cluster.holderOf(name)) == null || topic.deleting()) {
                if (topic == null) {
                    cluster = requests.change(new Change.Create(plan.place(id, cluster, isUp)), deadline);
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
        return requests.run(deadline -> {
            Metadata cluster = requests.confirmed(deadline);
            Topic topic = cluster.live(TopicNames.check(name));
            // Each round merges with the latest settings, so patches of different fields never undo each other.
            while (topic != null) {
                LiveSettings wanted = topic.patched(patch, cluster);
                if (wanted.isLike(topic.settings())) {
                    return census.take().join().describe(topic);
                }
                UUID id = topic.id();
                cluster = requests.change(new Change.Alter(id, wanted), deadline);
                topic = isLive(id, cluster) ? cluster.topic(id) : null;
            }
            throw notFound(name);
        });
    }

    @Override
    public CompletableFuture<Void> delete(String name) {
        return requests.run(deadline -> {
                    Metadata cluster = requests.confirmed(deadline);
                    Topic topic = cluster.holderOf(TopicNames.check(name));
                    if (topic == null || !topic.name().equals(name)) {
                        throw notFound(name);
                    }
                    while (isLive(topic.id(), cluster)) {
                        cluster = requests.change(new Change.BeginDelete(topic.id()), deadline);
                    }
                    return finishDelete(topic, deadline);
                })
                .thenAccept(cluster -> {});
    }

    /** Finishes a delete whose request did not live to see it through. */
    CompletableFuture<Metadata> resumeDelete(Topic topic) {
        return requests.run(deadline -> finishDelete(topic, deadline));
    }

    @Override
    public void close() {
        requests.close();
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
            cluster = requests.change(new Change.FinishDelete(topic.id()), deadline);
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
        MetadataRequests.afterChange(() -> deadline.retry(otherwise.formatted(topic.name()), () -> {
            CompletableFuture<?>[] asked = left.stream()
                    .map(shard -> logs.send(new Message.Tail(new LogId(topic.id(), shard)))
                            .thenApply(reply -> wanted.test(reply) && left.remove(shard)))
                    .toArray(CompletableFuture[]::new);
            return CompletableFuture.allOf(asked)
                    .thenApply(all -> Optional.of(left).filter(Set::isEmpty));
        }));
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
