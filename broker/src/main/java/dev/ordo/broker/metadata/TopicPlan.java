package dev.ordo.broker.metadata;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicNames;
import dev.ordo.protocol.TopicSettings;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntPredicate;

/** A request for a topic, checked. It says what topic to create, and whether one that exists will do. */
public final class TopicPlan {
    private static final int DEFAULT_SHARDS = 6;
    /** Each cut names every shard. */
    private static final int MAX_GLOBAL_SHARDS = 64;

    private static final Set<String> FIXED = Set.of("ordering", "shards");

    private final String name;
    private final TopicSettings asked;
    private final LiveSettings settings;
    private final Ordering ordering;
    private final int shards;

    /** Throws {@code invalid_request} for what no cluster could create. */
    public TopicPlan(String name, TopicSettings asked) {
        this.name = TopicNames.check(name);
        this.asked = asked;
        LiveSettings.checkRange("shards", asked.shards(), 1, Limits.MAX_SHARDS, String::valueOf);
        settings = LiveSettings.of(0, 1, asked);
        shards = requireNonNullElse(asked.shards(), asked.ordering() == Ordering.SHARDED ? DEFAULT_SHARDS : 1);
        ordering = requireNonNullElse(asked.ordering(), shards == 1 ? Ordering.GLOBAL : Ordering.SHARDED);
        if (ordering == Ordering.GLOBAL && shards > MAX_GLOBAL_SHARDS) {
            throw ProblemException.invalid(
                    "a global topic has at most %d shards, not %d; use fewer, or set 'ordering' to sharded"
                            .formatted(MAX_GLOBAL_SHARDS, shards));
        }
    }

    /** A new topic, placed on the cluster as it is now. */
    public Topic place(UUID id, Metadata cluster, IntPredicate isUp) {
        int replicas = LiveSettings.replicasFor(asked, cluster);
        boolean sequenced = ordering == Ordering.GLOBAL && shards > 1;
        List<Shard> groups = new Placement(cluster).place(sequenced ? shards + 1 : shards, replicas, isUp);
        Shard sequencer = sequenced ? groups.get(shards) : null;
        return new Topic(
                id, name, ordering, settings.withReplicas(replicas), groups.subList(0, shards), sequencer, null, false);
    }

    /** Throws {@code topic_exists} unless the topic has this very name, and matches every field that was given. */
    public void checkMatches(Topic existing) {
        if (!existing.name().equals(name)) {
            throw new ProblemException(
                    ErrorCode.TOPIC_EXISTS,
                    "topic '%s' exists, and names may not differ by letter case alone; use it, or pick another name"
                            .formatted(existing.name()));
        }
        checkSame("", treeOf(asked), treeOf(existing.asRequest()));
    }

    private void checkSame(String field, JsonNode wanted, JsonNode actual) {
        if (wanted.isObject()) {
            String prefix = field.isEmpty() ? "" : field + ".";
            wanted.properties()
                    .forEach(part -> checkSame(prefix + part.getKey(), part.getValue(), actual.path(part.getKey())));
        } else if (!wanted.equals(actual)) {
            String cure = FIXED.contains(field) ? "or pick another name" : "or change its settings";
            throw new ProblemException(
                    ErrorCode.TOPIC_EXISTS,
                    "topic '%s' exists with '%s' %s, not %s; use it as it is, %s"
                            .formatted(
                                    name,
                                    field,
                                    actual.isMissingNode() ? "unset" : actual.asText(),
                                    wanted.asText(),
                                    cure));
        }
    }

    private static JsonNode treeOf(TopicSettings settings) {
        return Json.readRequest(Json.write(settings), JsonNode.class);
    }
}
