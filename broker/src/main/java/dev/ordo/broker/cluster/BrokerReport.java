package dev.ordo.broker.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Traffic;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.ReplicaId;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a broker tells a {@link Census} of itself. It travels as JSON, so that a later release may say more.
 *
 * @param unreachable the members that it has no connection to
 */
record BrokerReport(Vitals vitals, List<Integer> unreachable, List<Held> replicas) {
    static BrokerReport readFrom(ByteBuffer reply) {
        byte[] json = new byte[reply.remaining()];
        reply.get(json);
        return Json.readResponse(json, BrokerReport.class);
    }

    int leaders() {
        return (int) replicas.stream().filter(Held::leads).count();
    }

    /** @param closedReplicas those that wait for a peer's checkpoint */
    record Vitals(
            boolean ready,
            boolean lowOnDisk,
            boolean stalledDisk,
            int closedReplicas,
            boolean badCredentials,
            Traffic traffic) {
        static final Vitals STARTING = new Vitals(false, false, false, 0, false, Traffic.NONE);
    }

    /**
     * One open replica.
     *
     * @param laggards if it leads, the numbers of the voters that are not keeping up; else null
     * @param damaged whether it has records of which no replica has a good copy
     */
    record Held(
            int number,
            long nextOffset,
            @Nullable List<Integer> laggards,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean damaged) {

        static Held of(RaftGroup<?> group) {
            return new Held(
                    group.spec().self().number(),
                    group.log().nextOffset(),
                    group.isLeader()
                            ? group.laggards().stream().map(ReplicaId::number).toList()
                            : null,
                    !group.lostRanges().isEmpty());
        }

        boolean leads() {
            return laggards != null;
        }
    }
}
