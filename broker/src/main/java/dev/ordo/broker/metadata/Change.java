package dev.ordo.broker.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.UUID;
import java.util.function.IntPredicate;

/**
 * An entry of the metadata group. Each is safe to repeat, and does nothing where it no longer fits; its proposer learns
 * the result by reading the metadata afterwards.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "change")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Change.Announce.class, name = "announce"),
    @JsonSubTypes.Type(value = Change.Reincarnate.class, name = "reincarnate"),
    @JsonSubTypes.Type(value = Change.Create.class, name = "create"),
    @JsonSubTypes.Type(value = Change.Alter.class, name = "alter"),
    @JsonSubTypes.Type(value = Change.AddCoordinator.class, name = "add_coordinator"),
    @JsonSubTypes.Type(value = Change.BeginDelete.class, name = "begin_delete"),
    @JsonSubTypes.Type(value = Change.FinishDelete.class, name = "finish_delete")
})
public sealed interface Change {
    Metadata applyTo(Metadata metadata);

    /** A broker has started. */
    record Announce(Member member) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            Member known = metadata.member(member.id());
            return known != null && known.replica().equals(member.replica()) ? metadata.with(member) : metadata;
        }
    }

    /** A broker has come back empty. Void unless the incarnation that it replaces is still the latest. */
    record Reincarnate(int brokerId, int replaces, UUID directoryId) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            Member old = metadata.member(brokerId);
            return old != null && old.incarnation() == replaces ? metadata.reincarnate(old, directoryId) : metadata;
        }
    }

    /**
     * The entry carries the finished placement, so that a later release replays it alike however it places replicas. It is
     * void if another topic took the name, or the replica numbers, since it was worked out.
     */
    record Create(Topic topic) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            boolean fits = metadata.holderOf(topic.name()) == null
                    && topic.shards().get(0).founders().get(0).number() == metadata.nextReplicaNumber();
            return fits ? metadata.with(topic, topic.raftGroups().size() * topic.replicas()) : metadata;
        }
    }

    /** Void unless it is the next revision, so neither a rival nor a late copy of itself undoes another change. */
    record Alter(UUID topicId, LiveSettings settings) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            Topic topic = metadata.topic(topicId);
            return topic != null && topic.settings().revision() + 1 == settings.revision()
                    ? metadata.with(topic.withSettings(settings), 0)
                    : metadata;
        }
    }

    /** Void like a {@link Create}, and once a delete has begun, which would not wait for its seal. */
    record AddCoordinator(UUID topicId, Shard coordinator) implements Change {
        public static AddCoordinator placed(Topic topic, Metadata cluster, IntPredicate isUp) {
            return new AddCoordinator(
                    topic.id(),
                    new Placement(cluster).place(1, topic.replicas(), isUp).get(0));
        }

        @Override
        public Metadata applyTo(Metadata metadata) {
            Topic topic = metadata.topic(topicId);
            if (topic == null
                    || topic.deleting()
                    || topic.coordinator() != null
                    || coordinator.founders().get(0).number() != metadata.nextReplicaNumber()) {
                return metadata;
            }
            return metadata.with(topic.withCoordinator(coordinator), topic.replicas());
        }
    }

    /** Hides the topic, and has the leaders of its shards seal them. */
    record BeginDelete(UUID topicId) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            Topic topic = metadata.topic(topicId);
            return topic == null ? metadata : metadata.with(topic.markedDeleting(), 0);
        }
    }

    /** Frees the name and the disk. Only for a topic whose shards are all sealed. */
    record FinishDelete(UUID topicId) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            Topic topic = metadata.topic(topicId);
            return topic == null ? metadata : metadata.without(topic);
        }
    }
}
