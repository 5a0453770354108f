package dev.ordo.broker.meters;

import dev.ordo.raft.GroupSpec;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;

/** Counts committed Raft entries by the kind of their group, which its name tells. */
public final class RaftEntries {
    private final Counter ofShards;
    private final Counter ofSequencers;
    private final Counter ofCoordinators;
    private final Counter ofMetadata;

    public RaftEntries(MeterRegistry meters) {
        ofShards = counter("shard", meters);
        ofSequencers = counter("sequencer", meters);
        ofCoordinators = counter("coordinator", meters);
        ofMetadata = counter("metadata", meters);
    }

    public void count(GroupSpec group) {
        String name = group.name();
        if (name.startsWith("shard-")) {
            ofShards.increment();
        } else if (name.startsWith("cuts-")) {
            ofSequencers.increment();
        } else if (name.startsWith("groups-")) {
            ofCoordinators.increment();
        } else {
            ofMetadata.increment();
        }
    }

    private static Counter counter(String kind, MeterRegistry meters) {
        return Counter.builder("ordo.raft.entries")
                .description("Raft entries that this broker proposed and committed as leader")
                .tag("kind", kind)
                .register(meters);
    }
}
