package dev.ordo.storage.journal;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The state of every group that the journal knows, removed ones included. */
final class Groups {
    private final Map<Long, GroupState> byReplica = new ConcurrentHashMap<>();

    GroupState get(long replica) {
        GroupState known = byReplica.get(replica);
        return known != null ? known : byReplica.computeIfAbsent(replica, GroupState::new);
    }

    boolean isRemoved(long replica) {
        GroupState known = byReplica.get(replica);
        return known != null && known.isRemoved();
    }

    Collection<GroupState> all() {
        return byReplica.values();
    }

    /** Applies the changes of the durable frame at a location. */
    void apply(List<Change> changes, long frameLocation) {
        long location = frameLocation + Frame.HEADER_BYTES;
        for (Change change : changes) {
            get(change.replica()).apply(change, location);
            location += change.size();
        }
    }
}
