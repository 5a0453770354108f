package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.broker.process.FreePorts;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.Limits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client verbs against a broker in this process. Input and output are bytes, one to a character. */
class CommandLineTest {
    private record Ending(int code, String out, String err) {
        void isError(int expectedCode, String... words) {
            assertThat(err.lines())
                    .singleElement()
                    .asString()
                    .startsWith("ordo: ")
                    .contains(words);
            assertThat(err).doesNotContain("Exception");
            assertThat(code).isEqualTo(expectedCode);
            assertThat(out).isEmpty();
        }
    }

    @TempDir
    static Path home;

    private static Broker broker;

    @BeforeAll
    static void startBroker() {
        Layout layout = Layout.onFreePorts(home, 1);
        broker = Broker.start(BrokerConfig.builder(layout.directory(1))
                .listen(layout.address(1))
                .peerListen(layout.peerAddress(1))
                .journalBytes(64 << 20)
                .build());
        broker.ready().join();
        output("topic create sharded --shards 3");
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @ParameterizedTest(name = "ordo {0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            prodcue t                                  | 2 | did you mean produce?
            topic                                      | 2 | ordo topic --help
            topic create a/b                           | 2 | not a topic name
            topic create t --shards many               | 2 | --shards
            topic create t --shards 0                  | 2 | shards
            topic create t --batch-max-bytes 1MB       | 2 | like 64KiB
            topic create sharded --shards 4            | 1 | exists
            topic describe missing                     | 1 | missing
            topic delete sharded                       | 2 | --yes
            topic list --url localhost                 | 2 | http://
            topic list --timeout 5                     | 2 | like 500ms
            produce missing                            | 1 | missing
            produce sharded no-such-file               | 1 | no such file
            produce sharded --format csv               | 2 | JSONL
            produce sharded --key a --key-field b      | 2 | not both
            produce sharded --format jsonl --key a     | 2 | leave --format out
            consume sharded --from 5                   | 2 | choose a shard
            consume sharded --shard 3                  | 1 | 0 to 2
            consume sharded --shard 0 --from 5         | 1 | past the end
            consume sharded --from yesterday           | 2 | --since
            consume sharded --last 1 --from latest     | 2 | only one
            server                                     | 2 | --data
            dev --brokers 0                            | 2 | --brokers
            bench --workload fastest                   | 2 | bulk-global
            """)
    void aMistakeIsOneLineWithItsCure(String command, int code, String cure) {
        run(command, "").isError(code, cure);
    }

    @Test
    void aBrokerThatIsNotThereIsNamed() {
        String address = "127.0.0.1:" + FreePorts.first(1);

        run("cluster status --url http://" + address, "").isError(1, address);
    }

    @Test
    void topicsAreCreatedListedAndDeleted() {
        output("topic create tuned --ordering SHARDED --shards 2 --batch-linger-ms 3 --batch-max-bytes 64KiB");

        assertThat(output("topic describe tuned")).contains("linger 3 ms", "64KiB");
        assertThat(output("topic list")).containsPattern("tuned +sharded +2 +1");
        output("topic delete tuned --yes");
        assertThat(output("topic list --json")).startsWith("{\"topics\":[").doesNotContain("tuned");
    }

    @Test
    void linesKeepTheirBytesWhateverTheirEncoding() {
        String topic = topicWith("", "caf\u00E9\r\n\n\0\u00FF\tlast");

        assertThat(output("consume " + topic)).isEqualTo("caf\u00E9\n\n\0\u00FF\tlast\n");
        assertThat(output("consume " + topic + " --last 1 --format raw")).isEqualTo("\0\u00FF\tlast");
        assertThat(output("consume " + topic + " --from latest")).isEmpty();
    }

    @Test
    void jsonLinesCopyATopicWithoutLoss() {
        String records = """
                {"value":null}
                {"key":"","value":""}
                {"key_base64":"/w==","value_base64":"AP8K"}
                {"key":"k","value":"two\\nlines","headers":[{"name":"h","value":null},{"name":"h","value_base64":"/g=="}]}
                """;
        String original = topicWith("--format jsonl", records);

        String copy = topicWith("--format jsonl", output("consume " + original + " --format jsonl"));

        assertThat(output("consume " + copy + " --json").replaceAll("\"offset\":\\d,\"timestamp\":\\d+,", ""))
                .isEqualTo(records);
    }

    @Test
    void theLargestRecordSurvivesItsLongestSpelling() {
        String value = "\1".repeat(Limits.MAX_RECORD_BYTES);
        String original = topicWith("--format raw", value);

        String copy = topicWith("--format jsonl", output("consume " + original + " --json"));

        assertThat(output("consume " + copy + " --format raw").equals(value)).isTrue();
        run("produce " + copy + " --key k", value).isError(1, "line 1", "4MiB", "Nothing was written");
    }

    @Test
    void aBadLineInAPipeSaysWhatWasWritten() {
        String topic = topicWith("", "");

        run("produce " + topic + " --key-field id", "{\"id\":1}\n\n{\"id\":2}\n{\"di\":3}\n{\"id\":4}\n")
                .isError(1, "line 4: the key field 'id' is missing", "through line 3 was written (2 records)");

        assertThat(output("consume " + topic)).isEqualTo("{\"id\":1}\n{\"id\":2}\n");
    }

    @Test
    void aBadLineInAFileWritesNothing() throws IOException {
        String topic = topicWith("", "");
        Path file = Files.writeString(home.resolve("bad.jsonl"), "{\"value\":\"a\"}\n{\"value\":\n");

        run(InputStream.nullInputStream(), "produce", topic, file.toString(), "--format=jsonl")
                .isError(1, "line 2", "Nothing was written");

        assertThat(output("consume " + topic)).isEmpty();
    }

    @Test
    void aTypedLineIsSentBeforeTheNextOneComes() throws IOException {
        String topic = topicWith("", "");
        CompletableFuture<Ending> producer;
        try (PipedOutputStream keyboard = new PipedOutputStream()) {
            PipedInputStream in = new PipedInputStream(keyboard);
            producer = CompletableFuture.supplyAsync(() -> run(in, "produce", topic), task -> new Thread(task).start());
            keyboard.write("hello\n".getBytes(UTF_8));
            keyboard.flush();

            await().atMost(Launched.PATIENCE)
                    .until(() -> output("consume " + topic).equals("hello\n"));
        }
        assertThat(producer.join().code()).isZero();
    }

    private static String topicWith(String options, String input) {
        String topic = "t" + UUID.randomUUID();
        output("topic create " + topic);
        Ending ending = run("produce " + topic + " " + options, input);
        assertThat(ending.code()).as(ending.err()).isZero();
        return topic;
    }

    private static String output(String command) {
        Ending ending = run(command, "");
        assertThat(ending.code()).as(ending.err()).isZero();
        return ending.out();
    }

    private static Ending run(String command, String input) {
        return run(
                new ByteArrayInputStream(input.getBytes(ISO_8859_1)),
                command.strip().split(" ", -1));
    }

    private static Ending run(InputStream in, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Map<String, String> environment = Map.of("ORDO_URL", broker.url().toString());
        int code = Main.run(new Terminal(in, out, new PrintStream(err, true, UTF_8), environment), arguments);
        return new Ending(code, out.toString(ISO_8859_1), err.toString(UTF_8));
    }
}
