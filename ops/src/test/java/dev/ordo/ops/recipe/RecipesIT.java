package dev.ordo.ops.recipe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.ClientOptions;
import dev.ordo.client.Entry;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.protocol.TopicDescription;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each recipe on three broker processes, of which the topic's leader is killed midway. */
class RecipesIT {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final TopicSpec ONE_SHARD = TopicSpec.global();
    private static final TopicSpec SIX_SHARDS = TopicSpec.global(6);

    private static LocalCluster cluster;
    private static Ordo ordo;

    private final List<String> lines = new CopyOnWriteArrayList<>();
    private Topic topic;

    @BeforeAll
    static void layOut(@TempDir Path data) {
        Layout layout = Layout.onFreePorts(data, 3);
        cluster = new LocalCluster(layout, List.of("-XX:TieredStopAtLevel=1"), System.err::println);
        ordo = Ordo.connect(layout.urls(), ClientOptions.defaults().withDeadline(PATIENCE));
    }

    @AfterAll
    static void stop() {
        cluster.killAll();
        ordo.close();
    }

    @Test
    void replicasAgreeOnSeveralShards() throws InterruptedException {
        replicasAgree(SIX_SHARDS);
    }

    @Test
    @Tag("long")
    void replicasAgreeOnOneShard() throws InterruptedException {
        replicasAgree(ONE_SHARD);
    }

    @Test
    @Tag("long")
    void replicasDifferOnAShardedTopic() throws InterruptedException {
        run("state-machine", TopicSpec.sharded(3), 2);

        assertThat(lines).endsWith("the replicas differ: [2150, 2050, 2100]");
    }

    @Test
    void allDecideOnTheFirstProposalOnOneShard() throws InterruptedException {
        allDecideOnTheFirstProposal(ONE_SHARD);
    }

    @Test
    @Tag("long")
    void allDecideOnTheFirstProposalOnSeveralShards() throws InterruptedException {
        allDecideOnTheFirstProposal(SIX_SHARDS);
    }

    @Test
    void theLedgerPaysOutWhatItHoldsAndNoMore() throws InterruptedException {
        run("ledger", ONE_SHARD, 3);

        assertThat(values()).containsExactly("+1000", "-150", "-150", "-150", "-150", "-150", "-150");
        assertThat(lines).filteredOn(line -> line.endsWith("pays out 150")).hasSize(6);
        assertThat(lines).last().asString().endsWith("[100, 100, 100]");
    }

    @Test
    void aFenceOutlivesTheLeaderThatRaisedIt() throws InterruptedException {
        run("single-writer", ONE_SHARD, 3);

        assertThat(values()).containsExactly("1", "2", "3", "4");
        assertThat(lines).contains("the first writer wakes, and is fenced off by epoch 2");
    }

    private void replicasAgree(TopicSpec spec) throws InterruptedException {
        run("state-machine", spec, 2);

        Balance expected = new Balance(Balance.OPENING);
        List<String> results = entries().stream()
                .map(command -> "replica %d: %s makes %d"
                        .formatted(
                                Balance.COMMANDS.indexOf(command.valueAsString()),
                                command.valueAsString(),
                                expected.apply(command)))
                .toList();
        assertThat(results).hasSize(9).containsExactlyInAnyOrderElementsOf(lines.subList(0, 9));
        assertThat(lines).endsWith("the replicas agree: " + Collections.nCopies(3, expected.amount()));
    }

    private void allDecideOnTheFirstProposal(TopicSpec spec) throws InterruptedException {
        run("consensus", spec, 3);

        List<String> proposals = values();
        assertThat(proposals).containsExactlyInAnyOrderElementsOf(Consensus.PROPOSALS);
        assertThat(lines).endsWith("the members decide: " + Collections.nCopies(5, proposals.get(0)));
    }

    /** The thread that says the fatal line kills the leader, while the recipe's other threads go on. */
    private void run(String recipe, TopicSpec spec, int fatalLine) throws InterruptedException {
        cluster.start();
        await().atMost(PATIENCE).until(() -> ordo.clusterStatus().healthy());
        topic = ordo.createTopic(recipe + "-" + UUID.randomUUID(), spec);
        AtomicInteger said = new AtomicInteger();

        RecipeCommand.RECIPES.get(recipe).run(topic, line -> {
            lines.add(line);
            if (said.incrementAndGet() == fatalLine) {
                cluster.broker(leader()).kill();
            }
        });

        assertThat(cluster.processes()).filteredOn(ProcessHandle::isAlive).hasSize(2);
    }

    private int leader() {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(() -> leaderOfTheOrder(topic.describe()), Objects::nonNull);
    }

    private static Integer leaderOfTheOrder(TopicDescription topic) {
        return topic.sequencer() == null
                ? topic.placement().get(0).leader()
                : topic.sequencer().leader();
    }

    private List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        try (Reader reader = topic.read(From.earliest())) {
            reader.untilTail().forEach(entries::add);
        }
        return entries;
    }

    private List<String> values() {
        return entries().stream().map(Entry::valueAsString).toList();
    }
}
