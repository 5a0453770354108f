package dev.ordo.broker.http.read;

import static dev.ordo.broker.http.FakeCore.refuse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.FrontEndFixture;
import dev.ordo.broker.http.Wire;
import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.broker.http.exchange.Timeouts;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadTest extends FrontEndFixture {
    private Answer next(String path, Answer page, String more) throws IOException {
        return get(path + "?cursor=" + page.text("cursor") + more);
    }

    @Test
    void pagesFollowEachOtherThroughSpans() throws IOException {
        core.write("log", 0, "a", "b", "c");
        core.write("log", 0, "d");

        Answer first = get(LOG + "?limit=2");
        Answer second = next(LOG, first, "&limit=2");

        assertThat(first.values()).containsExactly("a", "b");
        assertThat(first.body()).endsWith("\"next_offset\":2,\"caught_up\":false}\n");
        assertThat(second.values()).containsExactly("c", "d");
        assertThat(second.body()).endsWith("\"next_offset\":4,\"caught_up\":true}\n");
        assertThat(next(LOG, second, "").values()).isEmpty();
        assertThat(get("/v1/topics/log/tail").body()).isEqualTo("{\"start_offset\":0,\"next_offset\":4,\"epoch\":0}\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            from=EARLIEST                   | abc
            from=latest                     | ''
            from=1                          | bc
            last=1                          | c
            last=9                          | abc
            since=1500                      | c
            since=1970-01-01T01:00:02+01:00 | c
            max_bytes=0                     | a
            max_bytes=100                   | ab
            """)
    void aReadStartsAndStopsWhereItIsTold(String query, String values) throws IOException {
        core.write("log", 0, "a", "b");
        core.now = 2_000;
        core.write("log", 0, "c");
        assertThat(String.join("", get(LOG + "?" + query).values())).isEqualTo(values);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            log/records?from=0&last=1 | both 'from' and 'last'
            log/records?from=-1       | 'from'
            log/records?limit=0       | 'limit'
            log/records?wait=5        | 30s
            log/records?wait=61s      | 60s
            log/records?encoding=hex  | base64
            log/records?until=tail    | Accept: application/x-ndjson
            log/records?cursor=abc    | not a cursor
            log/records?cursor=       | not a cursor
            orders/records?from=3     | /v1/topics/orders/shards/{shard}/records
            orders/tail               | /v1/topics/orders/shards/{shard}/tail
            """)
    void aBadReadNamesItsCause(String path, String cause) throws IOException {
        get("/v1/topics/" + path).isProblem(400, "invalid_request", cause);
    }

    @Test
    void aPositionIsNeverMovedSilently() throws IOException {
        assertThat(get(LOG + "?from=1").isProblem(416, "offset_beyond_tail").text("next_offset"))
                .isEqualTo("0");
        next(ORDERS, get(LOG), "").isProblem(400, "invalid_request", "not a cursor of topic 'orders'");
        next(ORDERS, get("/v1/topics/orders/shards/2/records"), "").isProblem(400, "invalid_request", "/shards/2/");
    }

    @ParameterizedTest
    @ValueSource(strings = {"from=earliest", "last=9", "since=0"})
    void aStartThatATrimOvertakesIsLocatedAgain(String start) throws IOException {
        core.write("log", 0, "gone", "kept");
        Message.Reply located = start.startsWith("since") ? new Message.Located(1) : new Message.Bounds(1, 2, 0);
        core.once(Message.Fetch.class, fetch -> {
            core.always(request -> !(request instanceof Message.Fetch), again -> completedFuture(located));
            return refuse(ErrorCode.OFFSET_TRIMMED).strike(fetch);
        });
        assertThat(get(LOG + "?" + start).values()).containsExactly("kept");
    }

    @Test
    void onlyACursorOfTheOldTopicIsToldThatItWasRecreated() throws IOException {
        Answer old = get(LOG);
        core.freezeRoute("log");
        core.delete("log");
        core.topic("log", 1);
        core.write("log", 0, "new");
        Cursor current = new Cursor(core.log("log", 0).topicId(), 0, new long[1]);

        assertThat(get(LOG + "?cursor=" + current.toText("log")).values()).containsExactly("new");
        next(LOG, old, "").isProblem(410, "topic_recreated");
    }

    @Test
    void aBusyShardStarvesNoOther() throws IOException {
        core.write("orders", 0, Collections.nCopies(100, "busy").toArray(String[]::new));
        core.write("orders", 2, "quiet");
        Answer second = next(ORDERS, get(ORDERS + "?limit=5"), "&limit=5");
        assertThat(second.values()).contains("quiet");
        assertThat(second.json().has("next_offset")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void pagesOfManyShardsGiveEveryRecordOnceAndInOrder(long seed) throws IOException {
        Random random = new Random(seed);
        core.topic("wide", 300);
        List<List<String>> read = new ArrayList<>();
        for (int shard = 0; shard < 300; shard++) {
            read.add(new ArrayList<>());
            for (int spans = random.nextInt(3); spans > 0; spans--) {
                core.write(
                        "wide",
                        shard,
                        random.ints(1 + random.nextInt(20))
                                .mapToObj(Integer::toString)
                                .toArray(String[]::new));
            }
        }
        Wire wire = connect();
        JsonNode page = null;
        while (page == null || !page.get("caught_up").asBoolean()) {
            page = wire.head("GET /v1/topics/wide/records?limit=%d&max_bytes=%d%s"
                            .formatted(
                                    1 + random.nextInt(300),
                                    random.nextInt(20_000),
                                    page == null
                                            ? ""
                                            : "&cursor=" + page.get("cursor").asText()))
                    .answer()
                    .json();
            page.get("records")
                    .forEach(record -> read.get(record.get("shard").asInt())
                            .add(record.get("value").asText()));
        }
        for (int shard = 0; shard < 300; shard++) {
            assertThat(read.get(shard)).as("shard %d, seed %d", shard, seed).isEqualTo(core.values("wide", shard));
        }
    }

    @Test
    void aPageOfAWideBacklogFetchesLittleMoreThanItShows() throws IOException {
        core.topic("wide", 100);
        for (int shard = 0; shard < 100; shard++) {
            core.write(
                    "wide", shard, Collections.nCopies(1_000, "x".repeat(200)).toArray(String[]::new));
        }
        assertThat(get("/v1/topics/wide/records").values()).hasSize(1_000);
        assertThat(core.count(Message.Fetch.class)).isEqualTo(1);
    }

    @Test
    void aShardWithNoLeaderHoldsUpNoOtherAndIsNotCalledCaughtUp() throws IOException {
        Answer start = get(ORDERS);
        core.write("orders", 0, "hidden");
        core.write("orders", 3, "shown");
        core.always(request -> request.log().shard() == 0, refuse(ErrorCode.UNAVAILABLE));

        Answer page = next(ORDERS, start, "");
        assertThat(page.values()).containsExactly("shown");
        assertThat(page.text("caught_up")).isEqualTo("false");

        long before = core.count(Message.Fetch.class);
        Wire reader = connect().head("GET " + ORDERS + "?cursor=" + page.text("cursor"));
        eventually(() -> assertThat(core.count(Message.Fetch.class)).isGreaterThan(before + 4));
        core.heal();
        assertThat(reader.answer().values()).containsExactly("hidden");
    }

    @Test
    void aLongPollWakesForAnyShardAndHoldsNoMemoryMeanwhile() throws IOException {
        core.once(Message.Tail.class, refuse(ErrorCode.UNAVAILABLE));
        Wire reader = connect().head("GET " + ORDERS + "?from=latest&wait=60s");
        eventually(() -> assertThat(core.waitingFetches()).isEqualTo(4));
        assertThat(budgets.reads().used()).isZero();

        core.write("orders", 2, "news");

        assertThat(reader.answer().values()).containsExactly("news");
        assertThat(core.waitingFetches()).isZero();
    }

    @Test
    void aLongPollEndsEmptyAndCaughtUp() throws IOException {
        Answer page = get(LOG + "?wait=50ms");
        assertThat(page.values()).isEmpty();
        assertThat(page.text("caught_up")).isEqualTo("true");
    }

    @Test
    void aLongPollIsCancelledWhenItsClientLeaves() throws IOException {
        try (Wire reader = connect().head("GET " + LOG + "?wait=60s")) {
            eventually(() -> assertThat(core.waitingFetches()).isEqualTo(1));
        }
        eventually(() -> assertThat(
                        meters.find("ordo.http.requests").tag("status", "499").timer())
                .isNotNull());
        assertThat(core.waitingFetches()).isZero();
    }

    @Test
    void aLongPollDoesNotSlipIntoARecreatedTopic() throws IOException {
        Wire reader = connect().head("GET " + LOG + "?from=0&wait=60s");
        eventually(() -> assertThat(core.waitingFetches()).isEqualTo(1));
        synchronized (core) {
            core.delete("log");
            core.topic("log", 1);
        }
        reader.answer().isProblem(410, "topic_recreated");
    }

    @Test
    void aReadWaitsForMemoryAndIsRefusedIfNoneComes() throws IOException {
        timeouts = new Timeouts(BRIEF, LONG, LONG, LONG);
        try (Budget.Lease all = budgets.reads().take(1L << 40)) {
            get(LOG + "?from=0").isProblem(429, "overloaded");
        }
        assertThat(core.received).isEmpty();
    }

    @Test
    void theLongestCursorFitsARequestLine() throws IOException {
        core.topic("wide", Limits.MAX_SHARDS);
        long[] offsets = new long[Limits.MAX_SHARDS];
        Arrays.setAll(offsets, shard -> shard % 2 == 0 ? Long.MAX_VALUE : 0);
        String cursor = new Cursor(core.log("wide", 0).topicId(), 0, offsets).toText("wide");
        assertThat(cursor).matches("[A-Za-z0-9_-]+");
        get("/v1/topics/wide/records?cursor=" + cursor).isProblem(416, "offset_beyond_tail");
    }

    @Test
    void aCursorWithAnyCharacterChangedIsRefused() {
        String cursor = new Cursor(new UUID(1, 2), 0, new long[] {7, 300, 0}).toText("t");
        assertThat(Cursor.parse(cursor, "t").offset(1)).isEqualTo(300);
        for (int i = 0; i < cursor.length(); i++) {
            String changed = cursor.substring(0, i) + (cursor.charAt(i) == 'A' ? '_' : 'A') + cursor.substring(i + 1);
            assertThatThrownBy(() -> Cursor.parse(changed, "t")).hasMessageContaining("not a cursor");
        }
    }
}
