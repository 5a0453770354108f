package dev.ordo.broker.group;

import dev.ordo.broker.metadata.StoredJson;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import dev.ordo.raft.StateMachine;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The state machine of one topic's groups. Whoever looks at it, or at a {@link Group} of it, holds its lock. */
final class GroupTable implements StateMachine<List<Message.Reply>> {
    static final int MAX_GROUPS = 1_000;
    static final int MAX_MEMBERS = 2_000;
    static final StoredJson FORMAT = new StoredJson("a topic's consumer groups", 1);

    private record Saved(boolean sealed, long generation, List<Group.Saved> groups) {}

    private final int shards;
    private final Map<String, Group> groups = new TreeMap<>();

    /** One count for all groups, so that a cursor of a deleted group means nothing to a new one of its name. */
    private long generation;

    private volatile boolean sealed;

    GroupTable(int shards) {
        this.shards = shards;
    }

    /** Needs no lock. */
    boolean isSealed() {
        return sealed;
    }

    @Nullable
    Group group(String name) {
        return groups.get(name);
    }

    /** A group that nobody has used is like one that everybody has left. */
    Group groupOrEmpty(String name) {
        Group group = groups.get(name);
        return group == null ? new Group(name, shards) : group;
    }

    Collection<Group> groups() {
        return groups.values();
    }

    /** Returns one reply per step: {@code Done}, or a refusal. */
    @Override
    public List<Message.Reply> apply(ByteBuffer entry) {
        List<Message.Reply> replies = new ArrayList<>();
        for (Step step : FORMAT.decode(entry, Step.Entry.class).steps()) {
            replies.add(apply(step));
        }
        return replies;
    }

    synchronized Message.Reply apply(Step step) {
        sealed = sealed || step instanceof Step.Seal;
        if (sealed) {
            return Refusals.DELETED;
        }
        try {
            change(step);
            return new Message.Done();
        } catch (ProblemException e) {
            return Refusals.notWritten(e.problem());
        }
    }

    @Override
    public byte[] save() {
        Saved saved;
        synchronized (this) {
            saved = new Saved(
                    sealed,
                    generation,
                    groups.values().stream().map(Group::save).toList());
        }
        return FORMAT.encode(saved);
    }

    @Override
    public synchronized void restore(byte[] state) {
        Saved saved = FORMAT.decode(ByteBuffer.wrap(state), Saved.class);
        sealed = saved.sealed();
        generation = saved.generation();
        groups.clear();
        saved.groups().forEach(group -> groups.put(group.name(), new Group(group)));
    }

    private void change(Step step) {
        if (step instanceof Step.Sync sync) {
            Group group = withRoomFor(sync.who().group());
            if (!group.hasMemberNamed(sync.who().member())) {
                requireRoomForMember();
            }
            group.sync(sync, ++generation);
            groups.put(group.name(), group);
        } else if (step instanceof Step.Commit commit) {
            groupOrEmpty(commit.commit().who().group()).commit(commit.commit());
        } else if (step instanceof Step.Leave leave) {
            groupOrEmpty(leave.leave().group()).leave(leave.leave());
        } else if (step instanceof Step.Reset reset) {
            Group group = withRoomFor(reset.group());
            group.reset(reset.offsets());
            groups.put(group.name(), group);
        } else if (step instanceof Step.Delete delete) {
            groupOrEmpty(delete.group()).requireIdle();
            groups.remove(delete.group());
        }
    }

    private Group withRoomFor(String name) {
        if (!groups.containsKey(name) && groups.size() >= MAX_GROUPS) {
            throw ProblemException.tooLarge(
                    "a topic has at most %d groups; delete one that is no longer used".formatted(MAX_GROUPS),
                    MAX_GROUPS);
        }
        return groupOrEmpty(name);
    }

    private void requireRoomForMember() {
        if (groups.values().stream().mapToInt(group -> group.members().size()).sum() >= MAX_MEMBERS) {
            throw ProblemException.tooLarge(
                    "a topic's groups have at most %d members in all; a worker must keep its name from poll to poll"
                            .formatted(MAX_MEMBERS),
                    MAX_MEMBERS);
        }
    }
}
