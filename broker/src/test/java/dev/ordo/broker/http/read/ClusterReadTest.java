package dev.ordo.broker.http.read;

import static dev.ordo.broker.http.read.Listener.EVENTS;
import static dev.ordo.broker.http.read.Listener.LINES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.broker.TestCluster;
import dev.ordo.broker.http.Wire;
import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.client.AppendOptions;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.protocol.Compression;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pages and streams of real logs, asked of a broker that does not lead them. */
class ClusterReadTest {
    private static TestCluster cluster;
    private static Ordo ordo;

    private final List<Wire> wires = new ArrayList<>();
    private Topic topic;
    private int leader;
    private int asked;

    @BeforeAll
    static void start(@TempDir Path data) {
        cluster = new TestCluster(data, 3);
        ordo = cluster.connect();
    }

    @AfterAll
    static void stop() {
        ordo.close();
        cluster.close();
    }

    @AfterEach
    void hangUp() throws IOException {
        for (Wire wire : wires) {
            wire.close();
        }
    }

    private void create(String name) {
        topic = ordo.createTopic(name, TopicSpec.global());
        leader = await().atMost(Duration.ofMinutes(1))
                .until(() -> topic.describe().placement().get(0).leader(), id -> id != null);
        asked = leader % 3 + 1;
    }

    private void append(String... values) {
        topic.append(Stream.of(values).map(Event::of).toList());
    }

    private Wire ask(String query, String... headers) throws IOException {
        Wire wire = new Wire(cluster.port(asked));
        wires.add(wire);
        return wire.head("GET /v1/topics/" + topic.name() + "/records?" + query, headers);
    }

    /** Passes over heartbeats and empty pages. Null at the end. */
    private static Listener.Event nextRecords(Listener stream) throws IOException {
        Listener.Event event = stream.event();
        while (event != null
                && (event.fields().containsKey("") || event.values().isEmpty())) {
            event = stream.event();
        }
        return event;
    }

    private Answer page(String query) throws IOException {
        return ask(query).answer();
    }

    @Test
    void aTrimMovesTheStartsThatAreRelativeAndRefusesTheOthers() throws IOException {
        create("trimmed");
        append("a", "b", "c");
        append("d");
        String cursor = page("limit=1").text("cursor");

        topic.trim(2);

        for (String start : List.of("from=earliest", "from=2", "last=9", "since=0")) {
            assertThat(page(start).values()).as(start).containsExactly("c", "d");
            assertThat(new Listener(ask(start, EVENTS)).values(2)).as(start).containsExactly("c", "d");
        }
        for (String start : List.of("from=1", "cursor=" + cursor)) {
            assertThat(page(start).isProblem(410, "offset_trimmed").text("start_offset"))
                    .isEqualTo("2");
            ask(start, LINES).answer().isProblem(410, "offset_trimmed");
        }
        JsonNode problem = new Listener(ask("from=earliest", EVENTS, "Last-Event-ID: " + cursor))
                .event()
                .isProblem("offset_trimmed");
        assertThat(problem.get("start_offset").asLong()).isEqualTo(2);

        topic.trim(4);
        assertThat(page("from=earliest").text("next_offset")).isEqualTo("4");
        assertThat(page("since=0").text("next_offset")).isEqualTo("4");
    }

    @Test
    void aStreamThatATrimOvertakesIsToldSoAfterAllThatItHad() throws IOException {
        create("overtaken");
        for (int i = 0; i < 12; i++) {
            append(Collections.nCopies(100, "x".repeat(10_000)).toArray(String[]::new));
        }
        Listener stream = new Listener(ask("from=earliest", EVENTS));

        topic.trim(1_200);

        int next = 0;
        Listener.Event event = stream.event();
        for (; event.id() != null; event = stream.event()) {
            for (JsonNode record : event.data().get("records")) {
                assertThat(record.get("offset").asInt()).isEqualTo(next++);
            }
        }
        event.isProblem("offset_trimmed");
    }

    @Test
    void aTimeFindsTheFirstRecordThatIsNotOlder() throws IOException {
        create("timed");
        append("a");
        long first = page("").json().at("/records/0/timestamp").asLong();
        await().until(() -> System.currentTimeMillis() > first);
        append("b", "c");

        assertThat(page("since=" + first).values()).containsExactly("a", "b", "c");
        assertThat(page("since=" + (first + 1)).values()).containsExactly("b", "c");
        assertThat(page("since=2999-01-01T00:00:00Z").text("next_offset")).isEqualTo("3");
        assertThat(page("last=1").values()).containsExactly("c");
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4", "ZSTD"})
    void compressedBatchesAreReadAndBoundedAsIfTheyWerePlain(Compression compression) throws IOException {
        create("packed-" + compression);
        Listener live = new Listener(ask("", EVENTS));
        live.event();
        List<String> values =
                IntStream.range(0, 300).mapToObj(i -> i + "x".repeat(10_000)).toList();

        topic.append(
                values.stream().map(v -> Event.of(v).withHeader("h", "v")).toList(),
                AppendOptions.defaults().withCompression(compression));

        assertThat(live.values(300)).isEqualTo(values);
        assertThat(new Listener(ask("from=7", EVENTS)).values(293)).isEqualTo(values.subList(7, 300));
        JsonNode page = page("from=7&max_bytes=25000").json();
        assertThat(page.get("next_offset").asInt()).isEqualTo(9);
        assertThat(page.at("/records/1/value").asText()).isEqualTo(values.get(8));
        assertThat(page.at("/records/1/headers").toString()).isEqualTo("[{\"name\":\"h\",\"value\":\"v\"}]");
    }

    @Test
    void streamsOutliveTheLeaderAndResumeAfterTheirOwnBroker() throws IOException {
        create("moving");
        Listener events = new Listener(ask("from=latest", EVENTS));
        Listener lines = new Listener(ask("from=latest", LINES));
        events.event();

        cluster.stop(leader);
        append("a");
        Listener.Event last = nextRecords(events);
        cluster.start(leader);
        cluster.awaitReady();
        cluster.stop(asked);
        append("b");
        cluster.start(asked);
        cluster.awaitReady();

        assertThat(last.values()).containsExactly("a");
        assertThat(nextRecords(events)).isNull();
        assertThat(lines.record().get("value").asText()).isEqualTo("a");
        assertThatThrownBy(lines::line).isInstanceOf(EOFException.class);
        assertThat(new Listener(ask("from=latest", EVENTS, "Last-Event-ID: " + last.id())).values(1))
                .containsExactly("b");
    }
}
