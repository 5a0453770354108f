package dev.ordo.broker.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Retention;
import dev.ordo.protocol.TopicPatch;
import dev.ordo.protocol.TopicSettings;
import dev.ordo.raft.ReplicaId;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetadataTest {
    private Metadata metadata;
    private MetadataState state;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 | {}                              | GLOBAL  | 1 | 3
            1 | {}                              | GLOBAL  | 1 | 1
            5 | {"shards": 1}                   | GLOBAL  | 1 | 3
            2 | {"shards": 4}                   | SHARDED | 4 | 2
            3 | {"ordering": "sharded"}         | SHARDED | 6 | 3
            3 | {"ordering": "SHARDED", "shards": 1, "replicas": 1} | SHARDED | 1 | 1
            """)
    void defaultsFollowFromWhatIsGiven(int brokers, String settings, Ordering ordering, int shards, int replicas) {
        found(brokers);

        Topic topic = create("t", settings);

        assertThat(topic.ordering()).isEqualTo(ordering);
        assertThat(topic.shards()).hasSize(shards);
        assertThat(topic.replicas()).isEqualTo(replicas);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"shards": 0}                       | must be from 1 to 1000
            {"replicas": 4}                     | from 1 to 3, the number of brokers
            {"ordering": "global", "shards": 65} | a global topic has at most 64 shards
            {"batch": {"linger_ms": -1}}        | batch.linger_ms
            {"batch": {"max_bytes": "1GiB"}}    | batch.max_bytes
            {"retention": {"max_age": 0}}       | for no limit, set it to null
            {"retention": {"max_bytes": 0}}     | for no limit, set it to null
            {"retention": {"max_age": "99999d"}} | max_age' must be from 1ms to 36500d
            {"idempotency_window": "31d"}       | window' must be from 1s to 30d, not 31d
            """)
    void badSettingsAreNamed(String settings, String message) {
        found(3);

        assertThatThrownBy(() -> create("t", settings)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"3, 12, 3, 1", "5, 12, 3, 1", "5, 7, 2, 1", "6, 300, 3, 1", "3, 1, 3, 9", "5, 1, 3, 10", "4, 3, 1, 4"})
    void replicasAndLeadersAreSpreadEvenly(int brokers, int shards, int replicas, int topics) {
        found(brokers);
        for (int i = 0; i < topics; i++) {
            create("t" + i, "{\"shards\": %d, \"replicas\": %d}".formatted(shards, replicas));
        }

        List<List<ReplicaId>> groups = metadata.topics().stream()
                .flatMap(topic -> topic.shards().stream())
                .map(Shard::replicas)
                .toList();
        List<ReplicaId> all = groups.stream().flatMap(List::stream).toList();
        assertThat(groups)
                .allSatisfy(group -> assertThat(group).map(ReplicaId::broker).doesNotHaveDuplicates());
        assertThat(all).map(ReplicaId::number).doesNotHaveDuplicates();
        assertThat(unevenness(groups.stream().map(group -> group.get(0)).toList(), brokers))
                .isLessThanOrEqualTo(1);
        // A later topic's leader must go where leaders are fewest, even if that broker has its share of replicas.
        assertThat(unevenness(all, brokers)).isLessThanOrEqualTo(topics == 1 ? 1 : 2);
    }

    @Test
    void aBrokerThatIsDownChangesThePlacementButNotTheDefaultReplicas() {
        found(3);

        assertThat(plan("t", "{}")
                        .place(UUID.randomUUID(), metadata, id -> id != 1)
                        .replicas())
                .isEqualTo(3);
        assertThat(plan("t", "{\"shards\": 6, \"replicas\": 1}")
                        .place(UUID.randomUUID(), metadata, id -> id != 1)
                        .shards())
                .noneMatch(shard -> shard.replicas().get(0).broker() == 1);
    }

    @Test
    void aBrokerIsNotGivenMoreReplicasThanItCanRun() {
        found(3);
        create("first", "{\"shards\": 1000}");

        assertThatThrownBy(() -> create("second", "{\"shards\": 1000}")).hasMessageContaining("limit of 1500 replicas");
    }

    @Test
    void ofTwoTopicsPlacedOnTheSameMetadataOnlyTheFirstIsCreated() {
        found(3);
        Topic first = plan("first", "{}").place(UUID.randomUUID(), metadata, id -> true);
        Topic second = plan("second", "{}").place(UUID.randomUUID(), metadata, id -> true);

        apply(new Change.Create(first));
        apply(new Change.Create(second));

        assertThat(metadata.topics()).containsExactly(first);
    }

    @Test
    void aLateCopyOfACreateDoesNotBringBackADeletedTopic() {
        found(3);
        Topic topic = create("t", "{}");
        apply(new Change.BeginDelete(topic.id()));
        assertThat(metadata.live("t")).isNull();
        assertThat(metadata.holderOf("t")).isNotNull();
        apply(new Change.FinishDelete(topic.id()));

        apply(new Change.Create(topic));

        assertThat(metadata.topics()).isEmpty();
        assertThat(create("t", "{}").shards().get(0).replicas())
                .doesNotContainAnyElementsOf(topic.shards().get(0).replicas());
    }

    @Test
    void anExistingTopicMustMatchTheFieldsGivenAndTheLetterCase() {
        found(3);
        Topic topic = create("Orders", "{\"shards\": 4}");

        plan("Orders", "{\"ordering\": \"sharded\"}").checkMatches(topic);
        assertThatThrownBy(() -> plan("Orders", "{\"shards\": 5}").checkMatches(topic))
                .hasMessageContaining("'shards' 4, not 5");
        assertThatThrownBy(() -> plan("orders", "{}").checkMatches(metadata.holderOf("orders")))
                .hasMessageContaining("letter case");
    }

    @Test
    void anExistingTopicIsComparedByValueAndOnlyInTheNestedFieldsGiven() {
        found(3);
        Topic topic = create("t", "{\"retention\": {\"max_age\": \"1d\"}}");

        plan("t", "{\"retention\": {\"max_age\": \"24h\"}, \"idempotency_window\": \"300s\", \"batch\": {}}")
                .checkMatches(topic);
        assertThatThrownBy(() ->
                        plan("t", "{\"retention\": {\"max_bytes\": \"1KiB\"}}").checkMatches(topic))
                .hasMessageContaining("'retention.max_bytes' unset, not 1024");
    }

    @Test
    void aPatchMergesAndItsNullsRestoreDefaults() {
        found(3);
        Topic topic = create("t", """
                {"retention": {"max_age": "1d", "max_bytes": 9}, "batch": {"linger_ms": 5}, "idempotency_window": "1h"}""");

        LiveSettings patched = topic.patched(patch("""
                {"shards": 1, "retention": {"max_age": null}, "batch": {"max_records": 7}, "idempotency_window": null}"""), metadata);

        assertThat(patched)
                .isEqualTo(new LiveSettings(
                        1, 3, new BatchSettings(5, 7, 1 << 20), new Retention(null, 9L), Duration.ofMinutes(5)));
        assertThat(topic.patched(patch("{\"retention\": null}"), metadata).retention())
                .isEqualTo(Retention.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"shards": 2}                    | fixed when a topic is created
            {"ordering": "sharded"}          | fixed when a topic is created
            {"replicas": 4}                  | from 1 to 3, the number of brokers
            {"batch": {"max_records": 0}}    | batch.max_records' must be from 1
            {"retention": {"max_agee": null}} | unknown field 'retention.max_agee'
            """)
    void aBadPatchIsNamed(String body, String message) {
        found(3);
        Topic topic = create("t", "{}");

        assertThatThrownBy(() -> topic.patched(patch(body), metadata)).hasMessageContaining(message);
    }

    @Test
    void aLateCopyOfAnAlterUndoesNoLaterOne() {
        found(3);
        Topic topic = create("t", "{}");
        Change shorter =
                new Change.Alter(topic.id(), topic.patched(patch("{\"retention\": {\"max_age\": \"1s\"}}"), metadata));
        apply(shorter);
        apply(new Change.Alter(topic.id(), metadata.live("t").patched(patch("{\"retention\": null}"), metadata)));

        apply(shorter);

        assertThat(metadata.live("t").settings().retention()).isEqualTo(Retention.NONE);
    }

    @Test
    void aNewIncarnationGetsNewReplicasWhereTheOthersCanSwapThemIn() {
        found(3);
        Shard before = create("safe", "{}").shards().get(0);
        Topic fragile = create("fragile", "{\"shards\": 3, \"replicas\": 2}");
        int unused = metadata.nextReplicaNumber();

        apply(new Change.Reincarnate(2, 1, new UUID(1, 2)));
        apply(new Change.Reincarnate(2, 1, new UUID(2, 2)));

        assertThat(metadata.member(2).directoryId()).isEqualTo(new UUID(1, 2));
        assertThat(metadata.lineup().voters()).contains(new ReplicaId(2, unused, unused));
        Shard after = metadata.live("safe").shards().get(0);
        assertThat(after.founders()).isEqualTo(before.founders());
        assertThat(after.replicas())
                .contains(new ReplicaId(2, unused, unused + 1))
                .hasSize(3);
        assertThat(metadata.isLost(after)).isFalse();
        assertThat(fragile.shards()).filteredOn(metadata::isLost).hasSize(2);
    }

    /** These bytes are a stored format: a change that breaks this test needs a new version. */
    @Test
    void theStoredFormIsStable() {
        found(1);
        Topic topic = plan("t", "{}").place(new UUID(0, 7), metadata, id -> true);
        String topicJson = """
                {"id":"00000000-0000-0000-0000-000000000007","name":"t","ordering":"global",\
                "settings":{"revision":0,"replicas":1,"batch":{"linger_ms":0,"max_records":100000,"max_bytes":1048576},\
                "retention":{},"idempotency_window":"5m"},\
                "shards":[{"founders":[{"broker":1,"incarnation":1,"number":2}],\
                "replicas":[{"broker":1,"incarnation":1,"number":2}],"revision":0}],"deleting":false}""";
        String saved = "\1" + """
                {"members":[{"replica":{"broker":1,"incarnation":1,"number":1},\
                "directory_id":"00000000-0000-0000-0000-000000000001",\
                "profile":{"url":"","version":"","rack":"","metadata_voters":0},"state":"ACTIVE"}],\
                "voters":{"founders":[{"broker":1,"incarnation":1,"number":1}],\
                "replicas":[{"broker":1,"incarnation":1,"number":1}],"revision":0},"decommissioned":[],\
                "topics":[%s],"rebalancing":{"asked":false,"revision":0,"max_moves":8},"tokens":{"revision":0,"by_hash":{}},\
                "next_replica_number":3}""".formatted(topicJson);

        state.apply(ByteBuffer.wrap(("\1{\"change\":\"create\",\"topic\":" + topicJson + "}").getBytes(UTF_8)));
        assertThat(new String(state.save(), UTF_8)).isEqualTo(saved);

        found(1);
        state.restore(saved.getBytes(UTF_8));
        assertThat(metadata.topics()).containsExactly(topic);
    }

    private void found(int brokers) {
        List<Member> members = IntStream.rangeClosed(1, brokers)
                .mapToObj(id -> Member.founding(new ReplicaId(id, 1, id), new UUID(0, id)))
                .toList();
        metadata = Metadata.founding(members);
        state = new MetadataState(metadata, next -> metadata = next);
    }

    private Topic create(String name, String settings) {
        apply(new Change.Create(plan(name, settings).place(UUID.randomUUID(), metadata, id -> true)));
        return metadata.live(name);
    }

    private void apply(Change change) {
        state.apply(ByteBuffer.wrap(MetadataState.encode(change)));
    }

    private static TopicPlan plan(String name, String settings) {
        return new TopicPlan(name, Json.readRequest(settings.getBytes(UTF_8), TopicSettings.class));
    }

    private static TopicPatch patch(String body) {
        return TopicPatch.fromJson(body.getBytes(UTF_8));
    }

    private static int unevenness(List<ReplicaId> replicas, int brokers) {
        IntSummaryStatistics counts = IntStream.rangeClosed(1, brokers)
                .map(id -> (int) replicas.stream().filter(r -> r.broker() == id).count())
                .summaryStatistics();
        return counts.getMax() - counts.getMin();
    }
}
