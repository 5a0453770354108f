package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.client.Entry;
import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.protocol.Ordering;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in headless Chromium, against one broker. Each test also fails at any uncaught exception of the page. */
@Tag("browser")
class ConsoleIT {
    private static final String VALUES = ".records td.value";
    private static final String SEEK = "[aria-label=Seek] ";
    private static final String APPEND = "[aria-label=Append] ";

    @TempDir
    static Path home;

    private static Shell broker;
    private static Ordo ordo;
    private static Chromium browser;

    private Tab tab;

    @BeforeAll
    static void start() throws Exception {
        browser = new Chromium(home);
        broker = new Shell(home);
        ordo = Ordo.connect(broker.url().toString());
    }

    @AfterAll
    static void stop() {
        browser.close();
        ordo.close();
        broker.close();
    }

    @BeforeEach
    void openTab() throws Exception {
        tab = browser.newTab();
    }

    @AfterEach
    void closeTab() {
        tab.close();
    }

    @Test
    void theOverviewShowsHealthShardsAndTraffic() {
        Topic topic = ordo.createTopic("mapped", TopicSpec.global(2));
        open("/");

        tab.shows(".verdict", "Healthy");
        tab.shows(".map tr:has([href='#/topics/mapped']) .leader", "0", "1", "S");
        tab.eventually(() -> {
            topic.append(numbers(0, 100));
            assertThat(tab.texts(".readings .line-0 strong"))
                    .hasSize(3)
                    .allMatch(text -> text.matches("0?\\.?0*[1-9].*"));
        });
    }

    @Test
    void aTopicIsCreatedByKeyboardAlone() {
        open("/topics");
        tab.press("Tab", "Enter");
        tab.shows("h1", "New topic");
        tab.type("no good");
        tab.press("Enter");
        tab.says("[role=alert]", "A name starts with a letter");

        tab.type(":focus", "typed");
        tab.press("Tab", "ArrowDown", "Tab", "Tab", "Tab");
        tab.type("a week");
        tab.press("Enter");
        tab.says("[role=alert]", "a week");
        tab.type(":focus", "7d");
        tab.press("Enter");

        tab.shows("h1", "typed");
        assertThat(ordo.topic("typed").describe()).satisfies(topic -> {
            assertThat(topic.ordering()).isEqualTo(Ordering.GLOBAL);
            assertThat(topic.shards()).isEqualTo(3);
            assertThat(topic.retention().maxAge()).isEqualTo(Duration.ofDays(7));
        });
    }

    @Test
    void recordsShowExactly() throws Exception {
        String markup = "<img src=x onerror=\"document.title='run'\"><b>&amp;</b>";
        String json = "{\"id\": 9007199254740993,  \"amount\": 10.50}";
        Topic topic = ordo.createTopic("exact", TopicSpec.global());
        topic.append(List.of(
                Event.of(markup, markup).withHeader(markup, markup).withHeader("none", (String) null),
                Event.of("", json),
                Event.of(new byte[] {-1}, new byte[] {0, -1, 16}),
                Event.of("pay \u202e001\u202c\u200b"),
                Event.of("\ufeffa\tb\r\n\0\u00a0"),
                Event.of("{\"שלום\": 1, \"עולם\": 2} 東京"),
                Event.of((String) null),
                Event.of(""),
                Event.of("null"),
                Event.of("x".repeat(299) + "😀" + "y".repeat(1000))));
        open("/topics/exact");

        tab.shows(
                VALUES,
                markup,
                json,
                "binary, 3 bytes00 ff 10",
                "pay U+202E001U+202C U+200B",
                "U+FEFFa\\tb\\r \\n U+0000 U+00A0",
                "{\"שלום\": 1, \"עולם\": 2} 東京",
                "null",
                "empty",
                "null",
                "x".repeat(299) + "😀cut short");
        tab.shows(VALUES + " .tag", "binary, 3 bytes", "null", "empty", "cut short");
        tab.shows(VALUES + " bdi", "שלום", "עולם");
        assertThat(tab.texts(".records td.key")).startsWith(markup, "empty", "binary, 1 byteff", "null");
        tab.photograph("records");

        tab.run("document.querySelector('.records').focus()");
        tab.press("ArrowDown", "Enter");
        tab.says("dialog dd", markup + " = " + markup);
        tab.says("dialog dd", "none = null");
        tab.photograph("record");
        assertThat(tab.texts("main img, main b")).isEmpty();
        tab.press("Escape");
        tab.shows("dialog");
        tab.click(".records tr:last-child button");
        tab.says("dialog dd", "y".repeat(1000));
    }

    @Test
    void itSeeksByCountOffsetAndTime() {
        Topic topic = ordo.createTopic("sought", TopicSpec.global());
        topic.append(numbers(0, 300));
        open("/topics/sought");
        tab.shows(VALUES, texts(250, 300));

        seek("last", "2");
        tab.shows(VALUES, "298", "299");
        seek("from", "50");
        tab.shows(VALUES, texts(50, 250));
        tab.click("div.toolbar button");
        tab.shows(VALUES, texts(250, 300));
        seek("from", "301");
        tab.says("[role=alert]", "300");

        seek("since", "2001-02-03 04:05");
        tab.shows(VALUES, texts(0, 200));
        seek("since", "2200-01-01");
        tab.says("[role=status]", "There are no records from there on.");

        ordo.createTopic("sought-by-shard", TopicSpec.sharded(2)).shard(1).append(numbers(0, 5));
        open("/topics/sought-by-shard?shard=1&from=3");
        tab.shows(VALUES, "3", "4");
    }

    @Test
    void whatTheFormAppendsArrivesAtTheTail() {
        Topic topic = ordo.createTopic("written", TopicSpec.sharded(2));
        open("/topics/written");
        tab.type(APPEND + "[name=key]", "ключ");
        tab.type(APPEND + "[name=headers]", "trace=a=b\n");
        tab.type(APPEND + "[name=value]", " 9007199254740993 ");
        for (int offset = 0; offset < 2; offset++) {
            tab.click(APPEND + "button");
            tab.says(APPEND + ".notice", "Appended at offset " + offset + " of shard");
        }

        tab.choose(APPEND + "select", "base64");
        tab.type(APPEND + "[name=value]", "not base64!");
        tab.click(APPEND + "button");
        tab.says(APPEND + "[role=alert]", "base64");
        tab.choose(APPEND + "select", "null");
        tab.click(APPEND + "button");

        tab.shows(VALUES, " 9007199254740993 ", " 9007199254740993 ", "null");
        try (Reader reader = topic.read(From.earliest())) {
            List<Entry> stored = new ArrayList<>();
            reader.untilTail().forEach(stored::add);
            assertThat(stored)
                    .allSatisfy(entry -> {
                        assertThat(entry.keyAsString()).isEqualTo("ключ");
                        assertThat(entry.headers().get(0).value()).isEqualTo("a=b".getBytes(UTF_8));
                    })
                    .extracting(Entry::valueAsString)
                    .containsExactly(" 9007199254740993 ", " 9007199254740993 ", null);
        }

        ordo.deleteTopic("written");
        tab.says("[role=alert]", "written");
    }

    @Test
    void anAppendWhoseAnswerWasLostIsNotWrittenAgain() {
        Topic topic = ordo.createTopic("doubted", TopicSpec.global());
        open("/topics/doubted");
        tab.type(APPEND + "[name=value]", "pay 10");
        tab.run("""
                const realFetch = fetch;
                fetch = async (path, options) => {
                  const response = await realFetch(path, options);
                  if (options.method !== 'POST') return response;
                  fetch = realFetch;
                  throw new TypeError('the answer is lost');
                };""");

        tab.click(APPEND + "button");
        tab.says(APPEND + "[role=alert]", "may have been written");
        tab.click(APPEND + "button");

        tab.says(APPEND + ".notice", "Appended at offset 0.");
        assertThat(topic.tail().nextOffset()).isEqualTo(1);
    }

    @Test
    void aFastTailKeepsOnlyTheNewestRecords() {
        Topic topic = ordo.createTopic("flood", TopicSpec.global());
        open("/topics/flood");
        topic.append(numbers(0, 1));
        tab.shows(VALUES, "0");

        for (int first = 1; first < 200_000; first += 20_000) {
            topic.append(numbers(first, first + 20_000));
        }
        tab.eventually(() -> {
            // Records that come just as it skips ahead may be left out, so one more marks the end.
            long last = topic.tail().nextOffset();
            topic.append(numbers((int) last, (int) last + 1));
            assertThat(tab.texts(VALUES)).anyMatch(value -> Long.parseLong(value) > 200_000);
        });

        assertThat(tab.texts(VALUES).stream().map(Long::valueOf).toList())
                .hasSizeLessThanOrEqualTo(200)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(tab.heapBytes()).isLessThan(10 << 20);
    }

    @Test
    void groupsShowTheirLag() {
        ordo.createTopic("lagging", TopicSpec.sharded(2)).shard(1).append(numbers(0, 1500));
        broker.output("group reset lagging billing --to earliest --yes");
        open("/groups");

        tab.shows("tbody td", "billing", "lagging", "0", " 1,500 ");
        tab.click("a[href$=billing]");
        tab.shows("tbody td:last-child", " 0 ", " 1,500 ");
    }

    @Test
    void theMapTellsEachReplicasPart() {
        open("/topics");
        JsonNode parts = tab.run("""
                import('./console/shard-map.js').then(({shardMap}) => {
                  const brokers = ['up', 'up', 'down', 'up'].map((state, i) => ({id: i + 1, state}));
                  const moves = [{topic: 't', shard: '1', from: [1, 2], to: [1, 4]}];
                  const placement = [
                    {shard: 0, leader: 2, replicas: [1, 2, 3]},
                    {shard: 1, leader: 1, replicas: [1, 2]},
                    {shard: 2, leader: null, replicas: [3, 4]}];
                  const [map] = shardMap({brokers, rebalance: {moves}}, [{name: 't', shards: 3, placement}]);
                  return [...map.querySelectorAll('td')]
                    .map(cell => [...cell.querySelectorAll('.tile')].map(tile => tile.title).join(', '));
                })""");

        assertThat(parts)
                .map(JsonNode::asText)
                .containsExactly(
                        "shard 0: follower, shard 1: leader",
                        "shard 0: leader, shard 1: moving away",
                        "shard 0: broker down, shard 2: broker down",
                        "shard 1: being copied here, shard 2: no leader");
    }

    @Test
    void ratesLeaveOutABrokerThatRestartedOrDidNotAnswer() {
        open("/topics");
        JsonNode points = tab.run("""
                import('./console/traffic.js').then(({TrafficHistory}) => {
                  const broker = (id, n) => ({id, traffic: {
                    appended_records: 10 * n, appended_bytes: 0, read_records: 0, read_bytes: 0, appends: n,
                    append_latency: [{le_ms: 1, count: 0}, {le_ms: 3, count: n}]}});
                  const history = new TrafficHistory();
                  history.add(0, [broker(1, 100), broker(2, 100), broker(3, 100)]);
                  history.add(2, [broker(1, 104), broker(2, 1), {id: 3}]);
                  history.add(4, [broker(1, 104), broker(2, 1), broker(3, 900)]);
                  history.add(60, [broker(1, 200)]);
                  return history.points.map(point => `${point.appended_records} a second in ${point.median} ms`);
                })""");

        assertThat(points)
                .map(JsonNode::asText)
                .containsExactly(
                        "undefined a second in undefined ms",
                        "20 a second in 2 ms",
                        "0 a second in undefined ms",
                        "undefined a second in undefined ms");
    }

    @Test
    void theBrokerHandsOutOnlyTheConsolesFilesAndThePageCanReachNothingElse() {
        open("/topics");
        for (String path : List.of("ConsoleFiles.class", "..%2Fopenapi-template.json", "missing.js")) {
            assertThat(tab.run("fetch('console/%s').then(answer => answer.status)".formatted(path))
                            .asInt())
                    .isEqualTo(404);
        }
        assertThat(tab.run("fetch('/').then(answer => answer.headers.get('content-security-policy'))")
                        .asText())
                .contains("default-src 'none'", "connect-src 'self'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
    }

    private void open(String page) {
        tab.open(broker.url() + "/#" + page);
    }

    private void seek(String kind, String value) {
        tab.choose(SEEK + "select", kind);
        tab.type(SEEK + "[name=%s]".formatted(kind), value);
        tab.press("Enter");
    }

    private static String[] texts(int first, int end) {
        return IntStream.range(first, end).mapToObj(Integer::toString).toArray(String[]::new);
    }

    private static List<Event> numbers(int first, int end) {
        return Arrays.stream(texts(first, end)).map(Event::of).toList();
    }
}
