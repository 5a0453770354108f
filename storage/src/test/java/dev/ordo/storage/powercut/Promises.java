package dev.ordo.storage.powercut;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What a broker has told others, and so must not forget. */
record Promises(long startCount, Map<Long, Replica.State> replicas, Set<Long> removed) {
    static final Promises NONE = new Promises(0, Map.of(), Set.of());

    Promises with(long replica, Replica.State state) {
        Map<Long, Replica.State> changed = new HashMap<>(replicas);
        changed.put(replica, state);
        return new Promises(startCount, changed, removed);
    }

    Promises without(long replica) {
        Set<Long> more = new HashSet<>(removed);
        more.add(replica);
        return new Promises(startCount, replicas, more);
    }

    /** A store must hold all that was acknowledged, and no more than was attempted. Returns what it holds. */
    static Promises verify(Store store, Promises acknowledged, Promises attempted) {
        assertThat(store.startCount()).as("start count").isGreaterThan(acknowledged.startCount);
        Promises found = new Promises(store.startCount(), Map.of(), Set.of());
        for (long number : attempted.replicas.keySet()) {
            Replica replica = store.replicas.get(number);
            Replica.State before = acknowledged.replicas.getOrDefault(number, Replica.State.NEW);
            Replica.State after = attempted.replicas.get(number);
            if (store.isRemoved(number)) {
                assertThat(attempted.removed).contains(number);
                found = found.with(number, before).without(number);
            } else if (replica == null) {
                assertThat(acknowledged.replicas).as("replicas with no folder").doesNotContainKey(number);
            } else {
                assertThat(acknowledged.removed).doesNotContain(number);
                assertThat(replica.state())
                        .matches(state -> state.isBetween(before, after), "between " + before + " and " + after);
                replica.verify();
                found = found.with(number, replica.state());
            }
        }
        store.doomed.forEach((number, replica) -> {
            assertThat(replica.applied())
                    .isEqualTo(attempted.replicas.get(number).checkpointed());
            replica.verify();
        });
        return found;
    }
}
