package dev.ordo.broker.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.cluster.BrokerReport.Held;
import dev.ordo.broker.cluster.BrokerReport.Vitals;
import dev.ordo.broker.cluster.Diagnosis.Group;
import dev.ordo.protocol.ClusterStatus.Shards;
import dev.ordo.protocol.ClusterStatus.Verdict;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Traffic;
import dev.ordo.raft.ReplicaId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Three brokers as the first one sees them. Every group has a replica on each. */
class DiagnosisTest {
    private static final Vitals WELL = new Vitals(true, false, false, 0, false, Traffic.NONE);
    private static final int NOBODY = 0;

    private final SortedMap<Integer, Boolean> up = new TreeMap<>(Map.of(1, true, 2, true, 3, true));
    private final Map<Integer, Vitals> vitals = new HashMap<>(Map.of(1, WELL, 2, WELL, 3, WELL));
    private final Map<Integer, List<Integer>> unreachable = new HashMap<>();
    private final Map<ReplicaId, Held> held = new HashMap<>();
    private final List<Group> groups = new ArrayList<>();
    private List<ReplicaId> metadata = replicas(1);

    @Test
    void aClusterThatIsWellHasNoProblems() {
        shard("orders", 0, 2);

        assertThat(problems()).isEmpty();
        assertThat(verdict()).isEqualTo(Verdict.HEALTHY);
    }

    @Test
    void aBrokerThatIsDownComesBeforeTheShardsThatMissIt() {
        shard("orders", 0, 1, 3);
        shard("orders", LogId.SEQUENCER, 2, 3);
        stop(3);

        assertThat(problems())
                .containsExactly(
                        "Broker 3 is down. Start it, or decommission a broker that is gone for good.",
                        "2 shards with a replica that is down or behind, on broker 3: orders/0, orders/sequencer."
                                + " Stop no other broker for now.");
        assertThat(verdict()).isEqualTo(Verdict.DEGRADED);
        assertThat(diagnose().shards()).isEqualTo(new Shards(2, 0, 2));
    }

    @Test
    void aBrokerInTheMinorityAllowsThatItMayBeTheOneCutOff() {
        metadata = replicas(NOBODY);
        shard("orders", 0, NOBODY);
        stop(2);
        stop(3);

        assertThat(problems())
                .satisfiesExactly(
                        brokers -> assertThat(brokers).contains("Brokers 2, 3 are down", "broker 1 is cut off"),
                        ofMetadata -> assertThat(ofMetadata).contains("no leader", "majority of brokers 1, 2, 3"),
                        shards ->
                                assertThat(shards).contains("1 shard with no leader: orders/0", "start brokers 2, 3"));
        assertThat(verdict()).isEqualTo(Verdict.UNAVAILABLE);
    }

    @Test
    void aSlowAnswerIsNotTakenForAnOutage() {
        shard("orders", 0, 2);
        vitals.remove(2);

        assertThat(problems()).singleElement().asString().startsWith("Broker 2 is too slow to answer");
        assertThat(verdict()).isEqualTo(Verdict.DEGRADED);
    }

    @Test
    void troubleThatOnlyAnotherBrokerKnowsOfIsShown() {
        vitals.put(2, new Vitals(false, true, true, 1, true, Traffic.NONE));
        unreachable.put(3, List.of(2));
        ReplicaId rotten = shard("orders", 0, 1).get(2);
        held.put(rotten, new Held(rotten.number(), 100, null, true));

        assertThat(String.join("\n", problems()))
                .contains(
                        "Broker 2 is starting",
                        "Broker 2 is low on disk space",
                        "Broker 2 has a stalled disk",
                        "Broker 2 has a certificate or token file",
                        "Broker 2 has replicas with a damaged checkpoint",
                        "no connection from broker 3 to 2",
                        "no replica has a good copy: orders/0");
    }

    @Test
    void aThousandShardsTakeOneShortLine() {
        IntStream.range(0, 1_000).forEach(index -> shard("orders", index, NOBODY));

        assertThat(problems())
                .singleElement()
                .asString()
                .contains("1000 shards with no leader", "orders/4 and 995 more")
                .hasSizeLessThan(200);
    }

    @Test
    void aTopicThatIsNotVisibleIsCountedAndNotNamed() {
        shard("salaries", 0, NOBODY);
        shard("orders", 0, NOBODY);

        assertThat(diagnose().problems("orders"::equals).get(0)).contains("2 shards", "orders/0 and 1 more");
        assertThat(diagnose().problems(topic -> false).get(0)).doesNotContain("salaries", "orders");
    }

    @Test
    void lagCountsOnlyTheReplicasHereThatAreNotKeepingUp() {
        ReplicaId behind = shard("orders", 0, 2, 1).get(0);
        ReplicaId inStep = shard("orders", 1, 2, 3).get(0);
        held.put(behind, new Held(behind.number(), 30, null, false));
        held.put(inStep, new Held(inStep.number(), 99, null, false));

        assertThat(diagnose().ownLag()).isEqualTo(70);
    }

    private List<ReplicaId> shard(String topic, int index, int leader, int... behind) {
        List<ReplicaId> replicas = replicas(leader, behind);
        groups.add(new Group(topic, index, replicas, false));
        return replicas;
    }

    /** Each has 100 records. */
    private List<ReplicaId> replicas(int leader, int... behind) {
        int base = held.size();
        List<Integer> laggards =
                IntStream.of(behind).mapToObj(broker -> base + broker).toList();
        List<ReplicaId> replicas = IntStream.rangeClosed(1, 3)
                .mapToObj(broker -> new ReplicaId(broker, 1, base + broker))
                .toList();
        for (ReplicaId replica : replicas) {
            held.put(replica, new Held(replica.number(), 100, replica.broker() == leader ? laggards : null, false));
        }
        return replicas;
    }

    private void stop(int broker) {
        up.put(broker, false);
        vitals.remove(broker);
    }

    private List<String> problems() {
        return diagnose().problems(topic -> true);
    }

    private Verdict verdict() {
        return diagnose().verdict(!problems().isEmpty());
    }

    private Diagnosis diagnose() {
        Map<Integer, BrokerReport> reports = new HashMap<>();
        vitals.forEach((broker, own) -> {
            List<Held> there = held.keySet().stream()
                    .filter(replica -> replica.broker() == broker)
                    .map(held::get)
                    .toList();
            byte[] sent = Json.write(new BrokerReport(own, unreachable.getOrDefault(broker, List.of()), there));
            reports.put(broker, BrokerReport.readFrom(ByteBuffer.wrap(sent)));
        });
        return new Diagnosis(1, up, metadata, groups, new Census.Result(reports));
    }
}
