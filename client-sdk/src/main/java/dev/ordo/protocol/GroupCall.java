package dev.ordo.protocol;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What can be asked of the coordinator of a topic's consumer groups. Each call is safe to repeat. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "call")
@JsonSubTypes({
    @JsonSubTypes.Type(value = GroupCall.Sync.class, name = "sync"),
    @JsonSubTypes.Type(value = GroupCall.Renew.class, name = "renew"),
    @JsonSubTypes.Type(value = GroupCall.Commit.class, name = "commit"),
    @JsonSubTypes.Type(value = GroupCall.Leave.class, name = "leave"),
    @JsonSubTypes.Type(value = GroupCall.Reset.class, name = "reset"),
    @JsonSubTypes.Type(value = GroupCall.Delete.class, name = "delete"),
    @JsonSubTypes.Type(value = GroupCall.Inspect.class, name = "inspect")
})
public sealed interface GroupCall {
    /** The longest that a {@link Renew} waits. */
    int MAX_WAIT_MILLIS = 5_000;

    /** Whether it can be the first thing that happens to a group. */
    default boolean createsGroup() {
        return this instanceof Sync || this instanceof Reset;
    }

    /**
     * Joins if need be, renews the lease, gives up the shards that are to move and takes those that are free. Answered by
     * {@link Message.Assigned}.
     *
     * @param generation that of the assignment which the member holds, or 0 to start afresh
     * @param poll the HTTP poll that this is part of, if any
     */
    record Sync(
            Membership who,
            long generation,
            Terms terms,
            @Nullable Poll poll) implements GroupCall {
        public Sync {
            requireNonNull(who);
            requireNonNull(terms);
        }
    }

    /**
     * What a member asks for itself.
     *
     * @param fromLatest whether a shard with no committed offset starts at its tail, and not at its first record
     */
    record Terms(Duration lease, boolean fromLatest) {
        public static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);

        public Terms {
            if (lease.compareTo(Duration.ofSeconds(1)) < 0 || lease.compareTo(Duration.ofHours(1)) > 0) {
                throw ProblemException.invalid("a 'lease' must be from 1s to 1h");
            }
        }
    }

    /**
     * An HTTP poll. While it lasts, the lease does not run. Once the member has begun another, it is refused: its client
     * has given up on it, and may be working on the shards that it would give away.
     */
    record Poll(long id, Stage stage) {
        public enum Stage {
            OPENING,
            WAITING,
            ANSWERED
        }

        public Poll {
            requireNonNull(stage);
        }
    }

    /** Renews the lease and moves no shard. Answered by {@link Message.Renewed}, before the wait ends if there is news. */
    record Renew(
            Membership who,
            long generation,
            int waitMillis,
            @Nullable Poll poll) implements GroupCall {
        public Renew {
            requireNonNull(who);
        }
    }

    /**
     * Answered by {@link Message.Done}.
     *
     * @param generation that of the assignment under which the records were read
     * @param offsets by shard, the offset of the first record that is not yet dealt with
     */
    record Commit(Membership who, long generation, Map<Integer, Long> offsets) implements GroupCall {
        public Commit {
            requireNonNull(who);
            offsets = Map.copyOf(offsets);
        }
    }

    /** Answered by {@link Message.Done}. With a session, it leaves a later one of the same member alone. */
    record Leave(String group, String member, @Nullable Long session) implements GroupCall {
        public Leave {
            GroupNames.checkGroup(group);
            GroupNames.checkMember(member);
        }

        public static Leave of(Membership who) {
            return new Leave(who.group(), who.member(), who.session());
        }
    }

    /** Answered by {@link Message.Moved}. */
    record Reset(String group, ResetTo to, boolean dryRun) implements GroupCall {
        public Reset {
            GroupNames.checkGroup(group);
            requireNonNull(to);
        }
    }

    /** Answered by {@link Message.Done}, whether the group existed or not. */
    record Delete(String group) implements GroupCall {
        public Delete {
            GroupNames.checkGroup(group);
        }
    }

    /** Answered by {@link Message.Groups}: with that one group, or with all of them less their shards. */
    record Inspect(@Nullable String group) implements GroupCall {
        public Inspect {
            if (group != null) {
                GroupNames.checkGroup(group);
            }
        }
    }
}
