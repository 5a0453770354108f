package dev.ordo.broker.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.cluster.BrokerReport.Held;
import dev.ordo.broker.cluster.BrokerReport.Vitals;
import dev.ordo.raft.ReplicaId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CensusTest {
    @Test
    void onlyALeadersWordClearsAReplicaOfBeingBehind() {
        List<ReplicaId> group = List.of(new ReplicaId(1, 1, 11), new ReplicaId(2, 1, 12), new ReplicaId(3, 1, 13));
        BrokerReport leader = reportOf(new Held(11, 9, List.of(13), false));
        BrokerReport empty = reportOf(new Held(13, 0, null, false));

        assertThat(new Census.Result(Map.of(1, leader, 3, empty)).doubtfulOf(group))
                .containsExactly(group.get(2));
        assertThat(new Census.Result(Map.of(3, empty)).doubtfulOf(group)).isEqualTo(group);
    }

    private static BrokerReport reportOf(Held held) {
        return new BrokerReport(Vitals.STARTING, List.of(), List.of(held));
    }
}
