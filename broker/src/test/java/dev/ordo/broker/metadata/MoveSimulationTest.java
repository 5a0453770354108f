package dev.ordo.broker.metadata;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.protocol.LogId;
import dev.ordo.protocol.ProblemException;
import dev.ordo.raft.ReplicaId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Operators, faults and leaders act at random, and their entries arrive late, twice or never. Each group's own log is modelled by
 * the lineup that it has committed, which its leader may base on metadata that has changed since.
 */
class MoveSimulationTest {
    private static final int STEPS = 300;
    private static final List<String> RACKS = List.of("a", "b", "c");

    private final List<Change> inFlight = new ArrayList<>();
    private final Map<LogId, List<ReplicaId>> committed = new HashMap<>();
    private final Map<LogId, Shard> confirmedByLeader = new HashMap<>();
    private final Set<ReplicaId> deleted = new HashSet<>();
    /** Pairs of a broker and an incarnation. */
    private final Set<List<Integer>> wiped = new HashSet<>();

    private Random random;
    private ModelCluster cluster;
    private boolean racked;
    private int lastBroker;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 30));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void movesLoseNothingAndEnd(int seed) {
        random = new Random(seed);
        racked = random.nextBoolean();
        lastBroker = 1 + random.nextInt(5);
        cluster = new ModelCluster(
                IntStream.range(0, lastBroker).mapToObj(id -> rack()).toArray(String[]::new));
        for (int step = 0; step < STEPS; step++) {
            switch (random.nextInt(10)) {
                case 0, 1 -> operate();
                case 2 -> fail();
                case 3, 4 -> plan();
                case 5, 6 ->
                    cluster.metadata.groups().stream()
                            .filter(any -> random.nextBoolean())
                            .forEach(this::lead);
                default -> deliver();
            }
        }

        heal();

        everyGroupHasItsReplicas();
        racksAreUsedAsFarAsTheyGo();
        topicsAreEvenWhereNoRackIsInTheWay();
    }

    private void operate() {
        int broker = pick(cluster.metadata.members()).id();
        List<Topic> topics = cluster.metadata.topics();
        switch (random.nextInt(topics.isEmpty() ? 7 : 11)) {
            case 0, 1 ->
                request(() -> cluster.creation(
                        "t" + random.nextInt(5),
                        "{\"ordering\": \"%s\", \"shards\": %d, \"replicas\": %d}"
                                .formatted(pick(List.of("global", "sharded")), 1 + random.nextInt(6), replicas())));
            case 2 -> cluster.join(++lastBroker, rack());
            case 3 -> request(() -> cluster.decommissioning(broker));
            case 4 -> request(() -> cluster.draining(broker));
            case 5 -> request(() -> cluster.setting(broker, Member.State.ACTIVE));
            case 6 -> cluster.rebalance(1 + random.nextInt(4));
            case 7, 8 -> request(() -> cluster.resizing(pick(topics), replicas()));
            case 9 -> request(() -> Change.AddCoordinator.placed(pick(topics), cluster.metadata, id -> true));
            default -> {
                Topic topic = pick(topics);
                inFlight.add(
                        topic.deleting() ? new Change.FinishDelete(topic.id()) : new Change.BeginDelete(topic.id()));
            }
        }
    }

    private void request(Supplier<Change> checked) {
        try {
            inFlight.add(checked.get());
        } catch (ProblemException refused) {
            assertThat(refused.problem().code().retriable()).isFalse();
        }
    }

    private void fail() {
        Member member = pick(cluster.metadata.members());
        if (!cluster.full.remove(member.id()) && random.nextInt(8) == 0) {
            cluster.full.add(member.id());
        }
        if (cluster.down.size() < 2 && cluster.down.add(member.id())) {
            return;
        }
        int down = pick(cluster.down.stream().sorted().toList());
        Member old = cluster.metadata.member(down);
        if (random.nextInt(3) == 0) {
            cluster.gone.add(down);
            return;
        }
        if (old != null && random.nextBoolean() && canBeWiped(down)) {
            wiped.add(List.of(down, old.incarnation()));
            apply(new Change.Reincarnate(down, old.incarnation(), cluster.newId()));
        }
        cluster.down.remove(down);
        cluster.gone.remove(down);
    }

    /** The guarantees hold while a minority of each group is lost. */
    private boolean canBeWiped(int broker) {
        return cluster.metadata.groups().stream().allMatch(group -> {
            List<ReplicaId> lineup = lineupOf(group);
            Shard acting = confirmedByLeader.getOrDefault(group.log(), group.shard());
            return List.of(lineup, group.shard().replicas(), acting.wanted()).stream()
                    .allMatch(replicas -> replicas.stream()
                                    .filter(replica -> replica.broker() != broker && cluster.metadata.exists(replica))
                                    .count()
                            > replicas.size() / 2);
        });
    }

    private void plan() {
        MovePlan plan = cluster.plan();
        plan.next().ifPresent(change -> {
            noMoveStartsBeyondTheLimit(plan, new MovePlan(change.applyTo(cluster.metadata), cluster.liveness()));
            inFlight.add(change);
        });
    }

    /** A leader confirms the metadata in one step, and acts on it in a later one. */
    private void lead(PlacedGroup group) {
        Shard confirmed = confirmedByLeader.remove(group.log());
        if (confirmed == null) {
            confirmedByLeader.put(group.log(), group.shard());
            return;
        }
        List<ReplicaId> before = lineupOf(group);
        List<ReplicaId> after = confirmed.wanted();
        Liveness liveness = cluster.liveness();
        if (liveness.hasMajorityOf(before, cluster.metadata)
                && liveness.hasMajorityOf(after, cluster.metadata)
                && after.stream()
                        .allMatch(replica -> before.contains(replica)
                                || (liveness.isUp(replica.broker()) && cluster.metadata.exists(replica)))) {
            committed.put(group.log(), after);
            if (confirmed.move() != null) {
                inFlight.add(new Change.FinishMove(group.log(), confirmed.revision()));
            }
        }
    }

    private void deliver() {
        Collections.shuffle(inFlight, random);
        for (int left = 1 + inFlight.size() / 2; left > 0 && !inFlight.isEmpty(); left--) {
            Change change = random.nextInt(5) == 0 ? inFlight.get(0) : inFlight.remove(0);
            if (random.nextInt(10) > 0) {
                apply(change);
            }
        }
    }

    private void apply(Change change) {
        Metadata before = cluster.metadata;
        before.groups().forEach(this::lineupOf);
        cluster.apply(change);
        Set<ReplicaId> held = heldIn(cluster.metadata);
        heldIn(before).stream().filter(replica -> !held.contains(replica)).forEach(deleted::add);

        assertThat(Collections.disjoint(held, deleted))
                .as("a deleted replica never returns")
                .isTrue();
        for (PlacedGroup group : cluster.metadata.groups()) {
            noVoterIsDeleted(group);
            aBrokerHoldsOneReplicaOfAGroupAtMost(group);
            noMoveAimsBelowWhatWasAsked(group, before);
        }
    }

    private void heal() {
        cluster.down.clear();
        cluster.gone.clear();
        cluster.full.clear();
        inFlight.forEach(this::apply);
        inFlight.clear();
        cluster.metadata.topics().stream()
                .filter(Topic::deleting)
                .forEach(topic -> apply(new Change.FinishDelete(topic.id())));
        cluster.metadata.members().stream()
                .filter(member -> member.state() == Member.State.DRAINED)
                .forEach(member -> apply(cluster.setting(member.id(), Member.State.ACTIVE)));
        cluster.rebalance(8);
        for (int round = 0;
                cluster.metadata.rebalancing().asked() || !cluster.plan().isStill();
                round++) {
            assertThat(round).as("rebalancing ends").isLessThan(500);
            cluster.metadata.groups().forEach(this::lead);
            inFlight.forEach(this::apply);
            inFlight.clear();
            cluster.plan().next().ifPresent(this::apply);
        }
        aCheckpointKeepsEverything();
    }

    private void noVoterIsDeleted(PlacedGroup group) {
        assertThat(group.shard().holders())
                .as("no voter of %s is deleted", group.title())
                .containsAll(lineupOf(group).stream().filter(this::wasNotWiped).toList());
    }

    private boolean wasNotWiped(ReplicaId replica) {
        return !wiped.contains(List.of(replica.broker(), replica.incarnation()));
    }

    private void aBrokerHoldsOneReplicaOfAGroupAtMost(PlacedGroup group) {
        assertThat(Shard.brokersOf(group.shard().holders().stream()
                        .filter(cluster.metadata::exists)
                        .toList()))
                .as("the brokers of %s", group.title())
                .doesNotHaveDuplicates();
    }

    private void noMoveAimsBelowWhatWasAsked(PlacedGroup group, Metadata before) {
        Shard earlier = before.placementOf(group.log());
        int asked = group.topic() == null
                ? Math.min(3, cluster.metadata.hosts().size())
                : group.topic().replicas();
        assertThat(group.shard().wanted().size())
                .as("the replicas of %s", group.title())
                .isGreaterThanOrEqualTo(
                        earlier == null ? 1 : Math.min(asked, earlier.wanted().size()));
    }

    private void noMoveStartsBeyondTheLimit(MovePlan before, MovePlan after) {
        long running = before.underWay().stream().filter(before::isRunning).count();
        assertThat(after.underWay().stream().filter(after::isRunning).count())
                .as("moves at once")
                .isLessThanOrEqualTo(
                        Math.max(running, cluster.metadata.rebalancing().maxMoves()));
    }

    private void aCheckpointKeepsEverything() {
        MetadataState restored = new MetadataState(
                Metadata.NONE, next -> assertThat(next.contents()).isEqualTo(cluster.metadata.contents()));
        restored.restore(new MetadataState(cluster.metadata, next -> {}).save());
    }

    private void everyGroupHasItsReplicas() {
        assertThat(cluster.metadata.members()).allMatch(member -> member.state() == Member.State.ACTIVE);
        for (PlacedGroup group : cluster.metadata.groups()) {
            assertThat(group.shard().holders()).allMatch(cluster.metadata::exists);
            if (group.topic() != null) {
                assertThat(group.shard().holders()).hasSize(group.topic().replicas());
            } else if (cluster.metadata.members().size() >= 3) {
                assertThat(group.shard().holders()).hasSize(3);
            }
        }
    }

    private void racksAreUsedAsFarAsTheyGo() {
        int racks = cluster.metadata.members().stream()
                .map(Member::rack)
                .collect(toSet())
                .size();
        for (PlacedGroup group : cluster.metadata.groups()) {
            List<ReplicaId> replicas = group.shard().replicas();
            assertThat(replicas.stream()
                            .map(replica ->
                                    cluster.metadata.member(replica.broker()).rack())
                            .distinct())
                    .as("the racks of %s", group.title())
                    .hasSize(Math.min(racks, replicas.size()));
        }
    }

    private void topicsAreEvenWhereNoRackIsInTheWay() {
        for (Topic topic : racked ? List.<Topic>of() : cluster.metadata.topics()) {
            List<List<Integer>> groups = topic.withCoordinator(null).raftGroups().values().stream()
                    .map(shard -> Shard.brokersOf(shard.replicas()))
                    .toList();
            List<Integer> counts = cluster.count(groups, all -> all);
            assertThat(Collections.max(counts) - Collections.min(counts))
                    .as("the unevenness of %s", counts)
                    .isLessThanOrEqualTo(1);
        }
    }

    private List<ReplicaId> lineupOf(PlacedGroup group) {
        return committed.computeIfAbsent(group.log(), log -> group.shard().founders());
    }

    /** The metadata's own replicas stay as learners, and may get their vote back. */
    private static Set<ReplicaId> heldIn(Metadata metadata) {
        return metadata.groups().stream()
                .filter(group -> group.topic() != null)
                .flatMap(group -> group.shard().holders().stream())
                .collect(toSet());
    }

    private int replicas() {
        return pick(List.of(1, 2, 3, 3, 3, 3, 4, 5));
    }

    private String rack() {
        return racked ? pick(RACKS) : "";
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
