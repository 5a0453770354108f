package dev.ordo.broker.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.ordo.protocol.LogId;
import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.peer.ClusterIdentity;
import java.util.List;
import java.util.UUID;
import java.util.function.IntPredicate;

/**
 * An entry of the metadata group. Each is safe to repeat, and does nothing where it no longer fits; its proposer learns
 * the result by reading the metadata afterwards.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "change")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Change.Announce.class, name = "announce"),
    @JsonSubTypes.Type(value = Change.Join.class, name = "join"),
    @JsonSubTypes.Type(value = Change.Reincarnate.class, name = "reincarnate"),
    @JsonSubTypes.Type(value = Change.Create.class, name = "create"),
    @JsonSubTypes.Type(value = Change.Alter.class, name = "alter"),
    @JsonSubTypes.Type(value = Change.AddCoordinator.class, name = "add_coordinator"),
    @JsonSubTypes.Type(value = Change.BeginDelete.class, name = "begin_delete"),
    @JsonSubTypes.Type(value = Change.FinishDelete.class, name = "finish_delete"),
    @JsonSubTypes.Type(value = Change.EditTokens.class, name = "edit_tokens"),
    @JsonSubTypes.Type(value = Change.SetState.class, name = "set_state"),
    @JsonSubTypes.Type(value = Change.Retire.class, name = "retire"),
    @JsonSubTypes.Type(value = Change.Rebalance.class, name = "rebalance"),
    @JsonSubTypes.Type(value = Change.EndRebalance.class, name = "end_rebalance"),
    @JsonSubTypes.Type(value = Change.Relocate.class, name = "relocate"),
    @JsonSubTypes.Type(value = Change.FinishMove.class, name = "finish_move")
})
public sealed interface Change {
    Metadata applyTo(Metadata metadata);

    /** A broker has started. If it is new to the cluster, or to its rack, replicas and leaders are spread anew. */
    record Announce(ReplicaId replica, Member.Profile profile) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            Member known = metadata.member(replica.broker());
            if (known == null
                    || !known.replica().equals(replica)
                    || known.profile().equals(profile)) {
                return metadata;
            }
            Metadata next = metadata.with(known.with(profile));
            boolean joined = !known.hasAnnounced() && known.incarnation() != ClusterIdentity.FIRST_INCARNATION;
            return joined || !known.rack().equals(profile.rack()) ? next.askedToRebalance() : next;
        }
    }

    /** A new broker has asked to be let in. Void if its id is or ever was in use. */
    record Join(int brokerId, UUID directoryId) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            boolean unused = metadata.member(brokerId) == null
                    && !metadata.decommissioned().contains(brokerId);
            return unused ? metadata.join(brokerId, directoryId) : metadata;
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
            if (topic == null
                    || topic.settings().revision() + 1 != settings.revision()
                    || settings.replicas() > metadata.hosts().size()) {
                return metadata;
            }
            Metadata next = metadata.with(topic.withSettings(settings), 0);
            return settings.replicas() == topic.replicas() ? next : next.askedToRebalance();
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

    /** Makes or revokes a token. */
    record EditTokens(TokenTable.Edit edit) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            return metadata.with(metadata.tokens().after(edit));
        }
    }

    /**
     * Drains a broker, starts to decommission it, or undoes either.
     *
     * @param asOf the {@linkplain Metadata#nextReplicaNumber next replica number} of the metadata in which that was safe
     */
    record SetState(int brokerId, Member.State state, int asOf) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            Member member = metadata.member(brokerId);
            if (member == null || asOf != metadata.nextReplicaNumber()) {
                return metadata;
            }
            Metadata next = metadata.with(member.with(state));
            return next.hosts().size() == metadata.hosts().size() ? next : next.askedToRebalance();
        }
    }

    /** Ends a decommission. Void while any group may still count on the broker. */
    record Retire(int brokerId) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            Member member = metadata.member(brokerId);
            return member != null && isDue(member, metadata) ? metadata.without(member) : metadata;
        }

        static boolean isDue(Member member, Metadata metadata) {
            return member.state() == Member.State.DECOMMISSIONING
                    && metadata.groups().stream()
                            .flatMap(group -> group.shard().holders().stream())
                            .noneMatch(replica -> replica.broker() == member.id());
        }
    }

    /** Asks for a rebalance, and sets the limits of all moves. Void unless it is the next revision. */
    record Rebalance(Rebalancing rebalancing) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            return rebalancing.revision() == metadata.rebalancing().revision() + 1
                    ? metadata.with(rebalancing)
                    : metadata;
        }
    }

    /** All is even. Void like a {@link SetState}. */
    record EndRebalance(int asOf) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            return asOf == metadata.nextReplicaNumber()
                    ? metadata.with(metadata.rebalancing().withAsked(false))
                    : metadata;
        }
    }

    /** Starts moves, turns some that are under way, or picks other leaders. Void like a {@link SetState}. */
    record Relocate(List<Relocation> relocations, int asOf) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            return asOf == metadata.nextReplicaNumber() ? metadata.relocate(relocations) : metadata;
        }
    }

    /** The group's leader has committed the lineup of that revision, so the other replicas can be deleted. */
    record FinishMove(LogId log, int revision) implements Change {
        @Override
        public Metadata applyTo(Metadata metadata) {
            Shard shard = metadata.placementOf(log);
            return shard != null && shard.move() != null && shard.revision() == revision
                    ? metadata.with(log, shard.arrived())
                    : metadata;
        }
    }
}
