package dev.ordo.raft;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The replicas that run on this broker. */
final class OpenGroups {
    private final Map<Integer, RaftGroup<?>> byNumber = new ConcurrentHashMap<>();
    private final Map<String, RaftGroup<?>> byPeerId = new ConcurrentHashMap<>();

    void add(RaftGroup<?> group) {
        byNumber.put(group.spec().self().number(), group);
        byPeerId.put(group.spec().self().peerId().toString(), group);
    }

    void remove(RaftGroup<?> group) {
        byNumber.remove(group.spec().self().number());
        byPeerId.remove(group.spec().self().peerId().toString());
    }

    @Nullable
    RaftGroup<?> withNumber(int replicaNumber) {
        return byNumber.get(replicaNumber);
    }

    @Nullable
    RaftGroup<?> named(String groupName) {
        return all().stream()
                .filter(group -> group.spec().name().equals(groupName))
                .findAny()
                .orElse(null);
    }

    /**
     * The replica that a Raft request is addressed to. The whole peer id must match, which JRaft itself does not check: a
     * broker that answered for an earlier incarnation of itself would vote without the log that it promised to keep.
     */
    @Nullable
    RaftGroup<?> addressedAs(String groupName, String peerId) {
        RaftGroup<?> group = byPeerId.get(peerId);
        return group != null && group.spec().name().equals(groupName) ? group : null;
    }

    Collection<RaftGroup<?>> all() {
        return byNumber.values();
    }
}
