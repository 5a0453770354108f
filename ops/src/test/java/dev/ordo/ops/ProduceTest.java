package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.ops.Shell.Ending;
import dev.ordo.ops.terminal.Wiring;
import dev.ordo.protocol.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code ordo produce}: what it takes, and what it says of each way to end. */
class ProduceTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    static Path home;

    private static Shell ordo;

    @BeforeAll
    static void startBroker() {
        ordo = new Shell(home);
    }

    @AfterAll
    static void stopBroker() {
        ordo.close();
    }

    @Test
    void linesKeepTheirBytesWhateverTheirEncoding() {
        String topic = ordo.topicWith("", "caf\u00E9\r\n\n\0\u00FF\tlast");

        assertThat(ordo.output("consume " + topic)).isEqualTo("caf\u00E9\n\n\0\u00FF\tlast\n");
        assertThat(ordo.output("consume " + topic + " --last 1 --format raw")).isEqualTo("\0\u00FF\tlast");
        assertThat(ordo.output("consume " + topic + " --from latest")).isEmpty();
    }

    static Stream<String> files() {
        return Stream.of(
                "\u00EF\u00BB\u00BF{\"id\":\"Zo\u00C3\u00AB\"}\r\n\r\n \t\n{\"id\":2} \n{\"id\":null}",
                "{\"id\":1}\n{\"id\":\"\u00FF\"}\n",
                "{\"id\":1}\r{\"id\":2}\r",
                "\u00FF\u00FE1\0\n\0");
    }

    @ParameterizedTest(name = "file {index}")
    @MethodSource("files")
    void aFileGivesTheSameRecordsAsOverHttp(String bytes) throws Exception {
        Path file = Files.writeString(home.resolve("same.txt"), bytes, ISO_8859_1);

        assertThat(produced(file, "--format=lines")).isEqualTo(posted(file, "text/plain", ""));
        assertThat(produced(file, "--key-field=id")).isEqualTo(posted(file, "application/x-ndjson", "?key_field=id"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "lz4", "zstd"})
    void jsonLinesCopyATopicWithoutLoss(String compression) {
        String records = """
                {"value":null}
                {"key":"","value":""}
                {"key_base64":"/w==","value_base64":"AP8K"}
                {"key":"k","value":"two\\nlines","headers":[{"name":"h","value":null},{"name":"h","value_base64":"/g=="}]}
                """.repeat(100);
        String original = ordo.topicWith("--format jsonl", records);

        String copy = ordo.topicWith(
                "--format jsonl --compression " + compression, ordo.output("consume " + original + " --format jsonl"));

        assertThat(records(copy)).isEqualTo(records);
    }

    @Test
    void theLargestRecordSurvivesItsLongestSpelling() {
        String value = "\1".repeat(Limits.MAX_RECORD_BYTES);
        String original = ordo.topicWith("--format raw", value);

        String copy = ordo.topicWith("--format jsonl", ordo.output("consume " + original + " --json"));

        assertThat(ordo.output("consume " + copy + " --format raw").equals(value))
                .isTrue();
        ordo.run("produce " + copy + " --key k", value).isError(1, "line 1", "4MiB", "Nothing was written");
    }

    @Test
    void aBadLineInAPipeSaysWhatWasWritten() {
        String topic = ordo.topic();

        ordo.run("produce " + topic + " --key-field id", "{\"id\":1}\n\n{\"id\":2}\n{\"di\":3}\n{\"id\":4}\n")
                .isError(1, "line 4: the key field 'id' is missing", "through line 3 was written (2 records)");

        assertThat(ordo.output("consume " + topic)).isEqualTo("{\"id\":1}\n{\"id\":2}\n");
    }

    @Test
    void aBadLineInAFileOrAnAtomicAppendWritesNothing() throws IOException {
        String topic = ordo.topic();
        String text = "{\"value\":\"a\"}\n{\"value\":\n";
        Path file = Files.writeString(home.resolve("bad.jsonl"), text);

        ordo.run(InputStream.nullInputStream(), Wiring.UNKNOWN, "produce", topic, file.toString(), "--format=jsonl")
                .isError(1, "line 2", "Nothing was written");
        ordo.run("produce " + topic + " --format jsonl --atomic", text).isError(1, "line 2", "Nothing was written");
        ordo.run("produce " + topic + " --atomic", "\n".repeat(Limits.MAX_BATCH_RECORDS + 1))
                .isError(1, "line 500001", "Nothing was written");

        assertThat(ordo.output("consume " + topic)).isEmpty();
    }

    @Test
    void gzipIsNotTakenForLines() {
        String topic = ordo.topic();
        String gzipped = "\u001F\u008B\b\0\n\0";

        ordo.run("produce " + topic + " --on-invalid skip", gzipped).isError(1, "gzip -dc", "Nothing was written");
        ordo.run("produce " + topic + " --format raw", gzipped).succeeds();
    }

    @Test
    void skippedLinesAreNamedAndCounted() {
        String topic = ordo.topic();
        String input = "{\"id\":1}\n{\n" + "x".repeat(Limits.MAX_RECORD_BYTES + 1) + "\n{\"id\":4}\n";

        Ending ending = ordo.run("produce " + topic + " --key-field id --on-invalid skip --json", input)
                .succeeds();

        assertThat(ending.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("ordo: skipped line 2: "),
                        line -> assertThat(line).startsWith("ordo: skipped line 3: the line is longer than 4MiB"));
        assertThat(ending.out()).contains("\"records\":2", "\"through_line\":4", "\"skipped\":2");
        assertThat(ordo.output("consume " + topic)).isEqualTo("{\"id\":1}\n{\"id\":4}\n");
    }

    @Test
    void aRepeatWithTheSameKeyIsRecognisedBeforeItsCondition() {
        String topic = ordo.topicWith("", "opening\n");
        String transfer = "produce " + topic + " --idempotency-key t-1 --if-next-offset 1";

        assertThat(ordo.run(transfer, "debit\ncredit\n").succeeds().err()).contains("2 records", "at offset 1");
        assertThat(ordo.run(transfer + " --json", "debit\ncredit\n").succeeds().out())
                .contains("\"duplicate\":true,\"offset\":1,\"next_offset\":3");
        ordo.run(transfer, "other\n").isError(1, "other records", "Nothing was written");
        ordo.run("produce " + topic + " --if-next-offset 1", "late\n")
                .isError(3, "next offset is 3", "Nothing was written");
        ordo.run("produce " + topic + " --if-topic-id " + UUID.randomUUID(), "stray\n")
                .isError(3, "created again", "Nothing was written");

        assertThat(ordo.output("consume " + topic)).isEqualTo("opening\ndebit\ncredit\n");
    }

    @Test
    void anAppendThatOnlySomeShardsTakeNamesItsLinesAndItsKeyCompletesIt() {
        ordo.output("topic create split --shards 2");
        ordo.output("topic fence split --shard 1");
        String command = "produce split --key-field id --idempotency-key once";
        String input = "{\"id\":\"a\"}\n{\"id\":\"d\"}\n{\"id\":\"a\"}\n";

        ordo.run(command, input).isError(3, "through line 1", "Also written: line 3. Nothing else was written");
        ordo.output("topic lift split --shard 1");
        ordo.run(command, input).succeeds();

        assertThat(ordo.output("consume split").lines())
                .containsExactlyInAnyOrderElementsOf(input.lines().toList());
    }

    @Test
    void aWriterOnAnOpenPipeStopsWhenAnotherTakesOver() throws Exception {
        String topic = ordo.topic();
        ordo.output("topic fence " + topic);
        try (Typist typist = new Typist(ordo, topic, "--if-epoch=1")) {
            typist.typeAndSeeItStored("mine\n");
            ordo.output("topic fence " + topic);
            typist.type("too late\n");

            typist.ending().isError(3, "epoch 2", "through line 1 was written (1 record), and nothing after");
        }
    }

    @Test
    void aSignalLeavesHalfALineUnsent() throws Exception {
        String topic = ordo.topic();
        try (Typist typist = new Typist(ordo, topic)) {
            typist.typeAndSeeItStored("hello\n");
            typist.type("wor");
            typist.command.interrupt();

            typist.ending().isError(1, "interrupted", "through line 1 was written (1 record), and nothing after");
        }
        assertThat(ordo.output("consume " + topic)).isEqualTo("hello\n");
    }

    @Test
    void aLostClusterEndsTheCommandThoughItsPipeIsSilent(@TempDir Path otherHome) throws Exception {
        Shell doomed = new Shell(otherHome);
        try (Typist typist = new Typist(doomed, doomed.topic(), "--timeout=2s")) {
            try (doomed) {
                typist.typeAndSeeItStored("kept\n");
            }
            typist.type("lost\n");

            // Whether line 2 was ever sent depends on how soon the client saw its connection close.
            Ending ending = typist.ending();
            ending.isError(ending.err().contains("Perhaps written: line 2.") ? 4 : 1, "through line 1 was written");
        }
    }

    private static String produced(Path file, String option) {
        String topic = ordo.topic();
        Ending ending = ordo.run(InputStream.nullInputStream(), Wiring.UNKNOWN, "produce", topic, "" + file, option);
        return (ending.code() == 0 ? "taken: " : "refused: ") + records(topic);
    }

    private static String posted(Path file, String type, String query) throws Exception {
        String topic = ordo.topic();
        HttpRequest request = HttpRequest.newBuilder(ordo.url().resolve("/v1/topics/" + topic + "/records" + query))
                .header("Content-Type", type)
                .POST(HttpRequest.BodyPublishers.ofFile(file))
                .build();
        int status = HTTP.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
        return (status == 200 ? "taken: " : "refused: ") + records(topic);
    }

    private static String records(String topic) {
        return ordo.output("consume " + topic + " --json").replaceAll("\"offset\":\\d+,\"timestamp\":\\d+,", "");
    }

    /** A running {@code produce} whose input stays open. */
    private static final class Typist implements AutoCloseable {
        private final Shell shell;
        private final String topic;
        private final PipedOutputStream keyboard = new PipedOutputStream();
        private final FutureTask<Ending> ending;
        private final Thread command;

        Typist(Shell shell, String topic, String... options) throws IOException {
            this.shell = shell;
            this.topic = topic;
            InputStream in = new PipedInputStream(keyboard);
            String[] arguments = Stream.concat(Stream.of("produce", topic), Stream.of(options))
                    .toArray(String[]::new);
            ending = new FutureTask<>(() -> shell.run(in, Wiring.UNKNOWN, arguments));
            command = new Thread(ending);
            command.start();
        }

        void type(String text) throws IOException {
            keyboard.write(text.getBytes(UTF_8));
            keyboard.flush();
        }

        void typeAndSeeItStored(String line) throws IOException {
            type(line);
            await().atMost(Launched.PATIENCE)
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> shell.output("consume " + topic).endsWith(line));
        }

        Ending ending() throws Exception {
            return ending.get(Launched.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }

        @Override
        public void close() throws IOException {
            keyboard.close();
        }
    }
}
