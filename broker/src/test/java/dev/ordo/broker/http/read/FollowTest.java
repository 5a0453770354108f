package dev.ordo.broker.http.read;

import static dev.ordo.broker.http.FakeCore.refuse;
import static dev.ordo.broker.http.read.Listener.EVENTS;
import static dev.ordo.broker.http.read.Listener.LINES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.FrontEndFixture;
import dev.ordo.broker.http.Wire;
import dev.ordo.broker.http.exchange.Timeouts;
import dev.ordo.broker.http.read.Listener.Event;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FollowTest extends FrontEndFixture {
    private static final String KIB = "x".repeat(1 << 10);

    private Listener listen(String path, String... headers) throws IOException {
        return new Listener(connect().head("GET " + path, headers));
    }

    /** More than the sockets between a broker and its client can hold. */
    private int writeBacklog() {
        for (int span = 0; span < 24; span++) {
            core.write("log", 0, Collections.nCopies(500, KIB).toArray(String[]::new));
        }
        return 24 * 500;
    }

    private static long liveHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    @Test
    void theFirstEventComesAtOnceAndMakesLatestAbsolute() throws IOException {
        core.write("log", 0, "old");
        Listener stream = listen(LOG + "?from=latest", EVENTS, "Origin: https://app.test");

        Event first = stream.event();
        core.write("log", 0, "new");
        Event second = stream.event();

        assertThat(stream.head.headers())
                .containsEntry("content-type", "text/event-stream; charset=utf-8")
                .containsEntry("cache-control", "no-cache, no-transform")
                .containsEntry("x-accel-buffering", "no")
                .containsEntry("access-control-allow-origin", "https://app.test");
        assertThat(first.fields())
                .containsEntry("retry", "1000")
                .containsEntry(
                        "data",
                        "{\"records\":[],\"cursor\":\"%s\",\"next_offset\":1,\"caught_up\":true}"
                                .formatted(first.id()));
        assertThat(second.fields().get("data") + "\n")
                .isEqualTo(get(LOG + "?cursor=" + first.id()).body());
        assertThat(listen(LOG + "?from=earliest", EVENTS, "Last-Event-ID: " + first.id())
                        .event()
                        .values())
                .containsExactly("new");
    }

    @Test
    void onlyTheLastPageOfABacklogIsCaughtUp() throws IOException {
        core.write("log", 0, "a", "b", "c", "d");
        Listener stream = listen(LOG + "?limit=2", EVENTS);
        assertThat(stream.event().fields().get("data")).endsWith("\"next_offset\":2,\"caught_up\":false}");
        assertThat(stream.event().fields().get("data")).endsWith("\"next_offset\":4,\"caught_up\":true}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */*                                                  | application/json
            text/html,application/xhtml+xml,*/*;q=0.8            | application/json
            text/*                                               | application/json
            application/json, text/event-stream                  | application/json
            text/event-stream;q=0.5, */*                         | application/json
            text/event-stream;q=0                                | application/json
            Text/Event-Stream; charset=utf-8                     | text/event-stream
            */*, text/event-stream                               | text/event-stream
            application/json; q=.9, application/x-ndjson         | application/x-ndjson
            application/x-ndjson, application/json, text/plain   | application/x-ndjson
            """)
    void acceptPicksTheForm(String accept, String type) throws IOException {
        assertThat(call("GET " + LOG, "Accept: " + accept).headers().get("content-type"))
                .startsWith(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            none/records           | topic_not_found    | 404
            log/records?from=9     | offset_beyond_tail | 416
            log/records?frmo=0     | invalid_request    | 400
            log/records?cursor=abc | invalid_request    | 400
            log/records?until=noon | invalid_request    | 400
            orders/records?from=0  | invalid_request    | 400
            """)
    void aFatalErrorAtConnectIsAnEventOrAStatus(String path, String code, int status) throws IOException {
        Listener stream = listen("/v1/topics/" + path, EVENTS);
        assertThat(stream.head.headers().get("content-type")).startsWith("text/event-stream");
        stream.event().isProblem(code);
        call("GET /v1/topics/" + path, LINES).isProblem(status, code);
    }

    @Test
    void aLeaderChangeIsSatOut() throws IOException {
        Listener stream = listen(LOG, EVENTS);
        stream.event();
        eventually(() -> assertThat(core.waitingFetches()).isEqualTo(1));
        core.always(Message.Fetch.class::isInstance, refuse(ErrorCode.UNAVAILABLE));
        long before = core.count(Message.Fetch.class);
        core.write("log", 0, "a");
        eventually(() -> assertThat(core.count(Message.Fetch.class)).isGreaterThan(before + 3));
        core.heal();
        core.write("log", 0, "b");
        assertThat(stream.values(2)).containsExactly("a", "b");
    }

    @Test
    void troubleThatLastsClosesEventsAndAbortsLines() throws IOException {
        timeouts = new Timeouts(Duration.ofSeconds(1), LONG, LONG, LONG);
        Listener events = listen(LOG, EVENTS);
        Listener lines = listen(LOG, LINES);
        events.event();
        core.always(Message.Fetch.class::isInstance, refuse(ErrorCode.UNAVAILABLE));
        core.write("log", 0, "a");
        Wire lateEvents = connect().head("GET " + LOG, EVENTS);
        Wire lateLines = connect().head("GET " + LOG, LINES);

        assertThat(events.event()).isNull();
        assertThatThrownBy(lines::line).isInstanceOf(EOFException.class);
        assertThat(new Listener(lateEvents).head.body()).isEqualTo("retry: 1000\n");
        lateLines.answer().isProblem(503, "unavailable");
    }

    @Test
    void aDeletedTopicEndsItsStreamsAndNoneLooksComplete() throws IOException {
        Listener events = listen(LOG, EVENTS);
        Listener lines = listen(LOG, LINES);
        Wire old = connect().send("GET " + LOG + " HTTP/1.0\r\n" + LINES + "\r\n\r\n");
        old.answer();
        String id = events.event().id();

        core.delete("log");
        core.topic("log", 1);

        events.event().isProblem("topic_not_found");
        assertThat(events.event()).isNull();
        assertThatThrownBy(lines::line).isInstanceOf(EOFException.class);
        assertThatThrownBy(old.input()::read).isInstanceOf(SocketException.class);
        listen(LOG, EVENTS, "Last-Event-ID: " + id).event().isProblem("topic_recreated");
    }

    @Test
    void aShardWithNoLeaderHoldsUpNoOther() throws IOException {
        String start = get(ORDERS).text("cursor");
        core.write("orders", 0, "hidden");
        core.write("orders", 3, "shown");
        core.always(request -> request.log().shard() == 0, refuse(ErrorCode.UNAVAILABLE));

        Listener stream = listen(ORDERS + "?cursor=" + start, EVENTS);
        Event first = stream.event();
        core.write("orders", 2, "live");
        Event second = stream.event();
        core.heal();

        assertThat(first.values()).containsExactly("shown");
        assertThat(second.values()).containsExactly("live");
        assertThat(second.data().get("caught_up").asBoolean()).isFalse();
        assertThat(stream.values(1)).containsExactly("hidden");
    }

    @Test
    void untilTailEndsWhereTheLogDidAndKeepsTheConnection() throws IOException {
        int backlog = writeBacklog();
        Wire wire = connect().head("GET " + LOG + "?until=tail", LINES);
        Listener stream = new Listener(wire);
        core.write("log", 0, "later");

        for (int offset = 0; offset < backlog; offset++) {
            assertThat(stream.line()).startsWith("{\"offset\":" + offset + ",");
        }
        assertThat(stream.line()).isNull();
        assertThat(new Listener(wire.head("GET " + ORDERS + "?until=tail", LINES)).line())
                .isNull();
        assertThat(wire.head("GET " + LOG + "?last=1").answer().values()).containsExactly("later");
    }

    @Test
    void aStreamOverHttp10EndsWithItsConnection() throws IOException {
        core.write("log", 0, "a");
        Wire wire = connect()
                .send("GET " + LOG + "?until=tail HTTP/1.0\r\nConnection: keep-alive\r\n" + LINES + "\r\n\r\n");
        wire.answer();
        assertThat(wire.input()).hasContent("{\"offset\":0,\"timestamp\":1000,\"value\":\"a\"}\n");
    }

    @Test
    void headGivesAStreamsHeadersAndEnds() throws IOException {
        Wire wire = connect();
        assertThat(wire.head("HEAD " + LOG, LINES).answer().headers()).containsEntry("content-type", NDJSON);
        assertThat(wire.head("GET " + LOG).answer().values()).isEmpty();
    }

    @Test
    void quietStreamsHaveHeartbeats() throws IOException {
        timeouts = new Timeouts(LONG, LONG, LONG, Duration.ofSeconds(2));
        core.write("log", 0, "a");
        Listener events = listen(LOG, EVENTS);
        Listener lines = listen(LOG + "?cursors=true", LINES);

        assertThat(events.event().values()).containsExactly("a");
        assertThat(events.event().fields()).containsOnlyKeys("");
        assertThat(lines.record().get("value").asText()).isEqualTo("a");
        JsonNode cursor = lines.record();
        assertThat(lines.record()).isEqualTo(cursor);

        core.write("log", 0, "b");
        assertThat(get(LOG + "?cursor=" + cursor.get("cursor").asText()).values())
                .containsExactly("b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "json"})
    void streamsHoldNothingThatUnicodeCallsALineBreak(String encoding) throws IOException {
        String value = "\"a\u0085b\u2028c\u2029\"";
        core.write("log", 0, value);
        String path = LOG + "?encoding=" + encoding;
        String escaped = "a\\u0085b\\u2028c\\u2029";

        assertThat(listen(path, LINES).line()).contains(escaped);
        assertThat(listen(path, EVENTS).event().fields().get("data")).contains(escaped);
        assertThat(listen(LOG + "?%E2%80%A8=1", EVENTS).event().fields().get("data"))
                .contains("\\u2028");
        assertThat(get(LOG + "?encoding=json").body()).contains("\"value_json\":" + value);
    }

    @Test
    void followersAtTheTailShareOneFetchAndOnePrinting() throws IOException {
        List<Listener> events = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            events.add(listen(LOG, EVENTS));
            events.get(i).event();
        }
        Listener lines = listen(LOG, LINES);
        eventually(() -> assertThat(core.waitingFetches()).isEqualTo(1));
        core.received.clear();

        core.write("log", 0, KIB.repeat(20));

        for (Listener stream : events) {
            assertThat(stream.values(1)).containsExactly(KIB.repeat(20));
        }
        assertThat(lines.record().get("offset").asInt()).isZero();
        assertThat(List.copyOf(core.received))
                .filteredOn(request -> ((Message.Fetch) request).maxBytes() > 0)
                .hasSize(1);
        assertThat(budgets.feeds().used()).isLessThan(3L * KIB.repeat(20).length());
    }

    @Test
    void followersFetchForThemselvesWhenFeedsHaveNoMemory() throws IOException {
        try (Budget.Lease all = budgets.feeds().take(1L << 40)) {
            Listener stream = listen(LOG, EVENTS);
            stream.event();
            core.write("log", 0, "a", "b");
            assertThat(stream.values(2)).containsExactly("a", "b");
        }
    }

    @Test
    void followersThatStopReadingHoldOneWriteEachAndLoseNothing() throws IOException {
        int backlog = writeBacklog();
        List<Listener> deaf = new ArrayList<>();
        try (Budget.Lease others = budgets.reads().take(24 << 20)) {
            for (int i = 0; i < 10; i++) {
                deaf.add(listen(LOG, LINES));
            }
            eventually(() -> {
                assertThat(budgets.reads().used()).isEqualTo(24 << 20);
                assertThat(budgets.unsent().used()).isBetween(9L * (32 << 10), 10L * (32 << 10));
            });
        }
        Listener lively = listen(LOG + "?from=latest", EVENTS);
        lively.event();
        core.write("log", 0, "news");

        assertThat(lively.values(1)).containsExactly("news");
        for (int offset = 0; offset <= backlog; offset++) {
            assertThat(deaf.get(0).line()).startsWith("{\"offset\":" + offset + ",");
        }
    }

    @Test
    void aStreamDoesNotKeepThePageThatItBeganWith() throws IOException {
        core.write("log", 0, Collections.nCopies(900, KIB).toArray(String[]::new));
        long before = liveHeap();
        for (int i = 0; i < 50; i++) {
            Listener stream = listen(LOG, LINES);
            for (int line = 0; line < 900; line++) {
                stream.line();
            }
        }
        assertThat(liveHeap() - before).isLessThan(20 << 20);
    }

    @Test
    void withoutMemoryForUnsentBytesALargeRecordWaitsAndAStalledFollowerIsDropped() throws IOException {
        writeBacklog();
        listen(LOG, LINES);
        Listener stream = listen("/v1/topics/orders/shards/1/records", EVENTS);
        stream.event();
        Listener late;
        try (Budget.Lease all = budgets.unsent().take(1L << 40)) {
            core.write("orders", 1, "small", KIB.repeat(100));
            assertThat(stream.event().values()).containsExactly("small");
            late = listen("/v1/topics/orders/shards/1/records?from=1", EVENTS);
            eventually(() -> assertThat(budgets.connections().used()).isEqualTo(2));
            assertThat(budgets.reads().used()).isZero();
        }
        assertThat(late.values(1)).containsExactly(KIB.repeat(100));
        assertThat(stream.values(1)).containsExactly(KIB.repeat(100));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aFollowerOfManyShardsGetsEveryRecordOnceAndInOrderAcrossReconnects(long seed) throws IOException {
        core.topic("wide", 20);
        int[] sizes = new Random(seed).ints(400, 1, 30).toArray();
        CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> {
            Random random = new Random(seed);
            for (int size : sizes) {
                if (random.nextInt(20) == 0) {
                    core.once(Message.Fetch.class, refuse(ErrorCode.UNAVAILABLE));
                }
                core.write(
                        "wide",
                        random.nextInt(20),
                        random.ints(size).mapToObj(Integer::toString).toArray(String[]::new));
                LockSupport.parkNanos(random.nextInt(1_000_000));
            }
        });
        Random random = new Random(seed);
        List<List<String>> read = IntStream.range(0, 20)
                .<List<String>>mapToObj(shard -> new ArrayList<>())
                .toList();
        String id = "";
        for (int left = IntStream.of(sizes).sum(); left > 0; ) {
            int limit = 1 + random.nextInt(100);
            try (Wire wire =
                    connect().head("GET /v1/topics/wide/records?limit=" + limit, EVENTS, "Last-Event-ID: " + id)) {
                Listener stream = new Listener(wire);
                for (int events = random.nextInt(100); events > 0 && left > 0; events--) {
                    Event event = stream.event();
                    JsonNode records = event.data().get("records");
                    records.forEach(record -> read.get(record.get("shard").asInt())
                            .add(record.get("value").asText()));
                    assertThat(records.size()).isLessThanOrEqualTo(limit);
                    left -= records.size();
                    id = event.id();
                }
            }
        }
        writing.join();
        for (int shard = 0; shard < 20; shard++) {
            assertThat(read.get(shard)).as("shard %d, seed %d", shard, seed).isEqualTo(core.values("wide", shard));
        }
    }
}
