package dev.ordo.broker.core;

import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicPage;
import dev.ordo.protocol.TopicPatch;
import dev.ordo.protocol.TopicSettings;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The cluster's topics. Each future completes within 10 seconds, and fails only with a {@code ProblemException}. */
public interface Topics {
    record Creation(TopicDescription topic, boolean created) {}

    /** What the data path needs of a topic. */
    record Route(String name, UUID id, Ordering ordering, int shards) {}

    CompletableFuture<Creation> create(String name, TopicSettings settings);

    CompletableFuture<TopicDescription> describe(String name);

    /** Only the topics whose names start with the prefix. */
    CompletableFuture<TopicPage> list(@Nullable String cursor, int limit, String prefix);

    /** Changes a topic's settings, all or none. Its shards take them up a moment later. */
    CompletableFuture<TopicDescription> alter(String name, TopicPatch patch);

    CompletableFuture<Void> delete(String name);

    /**
     * Already complete for a topic that this broker knows; "no such topic" is always confirmed first. If a log then
     * answers {@code topic_not_found}, the route was stale: ask again with {@code refresh}.
     */
    CompletableFuture<Route> route(String name, boolean refresh);
}
