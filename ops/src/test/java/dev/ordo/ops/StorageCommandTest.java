package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.ops.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ordo storage}, on copies of what one broker left. Every run is checked to have changed nothing. */
class StorageCommandTest {
    private record Ending(int code, String out, String err) {}

    @TempDir
    static Path home;

    private static Path stopped;
    private static Path crashed;
    private static String consumed;
    private static Ending whileRunning;

    @TempDir
    Path data;

    @BeforeAll
    static void runBroker() throws IOException {
        Layout layout = Layout.onFreePorts(home, 1);
        stopped = layout.directory(1);
        crashed = home.resolve("crashed");
        BrokerConfig config = BrokerConfig.builder(stopped)
                .listen(layout.address(1))
                .peerListen(layout.peerAddress(1))
                .journalBytes(4 << 20)
                .build();
        try (Broker broker = Broker.start(config);
                Ordo ordo = Ordo.connect(broker.url().toString())) {
            broker.ready().join();
            ordo.createTopic("orders", TopicSpec.sharded(2));
            ordo.createTopic("ledger", TopicSpec.global());
            for (int i = 0; i < 6; i++) {
                ordo.topic("ledger").append(List.of(Event.of("record-" + i)));
            }
            ordo.createTopic("trimmed", TopicSpec.global());
            ordo.topic("trimmed").append(List.of(Event.of("first")));
            ordo.topic("trimmed").append(List.of(Event.of("dropped"), Event.of("kept")));
            ordo.topic("trimmed").trim(2);
            consumed = run("consume", "ledger", "--json", "--url", broker.url().toString())
                    .out();
            whileRunning = run("storage", "verify", "--data", stopped.toString());
        }
        copy(stopped, home.resolve("before"));
        try (Broker broker = Broker.start(config);
                Ordo ordo = Ordo.connect(broker.url().toString())) {
            broker.ready().join();
            ordo.topic("ledger").append(List.of(Event.of("unsaved")));
        }
        // Checkpoints from before the last append, with the journal from after it.
        copy(stopped.resolve("journal"), crashed.resolve("journal"));
        copy(home.resolve("before/replicas"), crashed.resolve("replicas"));
        Files.copy(stopped.resolve("identity"), crashed.resolve("identity"));
        stopped = home.resolve("before");
    }

    @BeforeEach
    void copyDirectory() throws IOException {
        copy(stopped, data);
    }

    @Test
    void aRunningBrokerAndAForeignDirectoryAreRefusedInOneLine() throws IOException {
        assertThat(whileRunning.code()).isEqualTo(1);
        assertThat(whileRunning.err().lines()).singleElement().asString().contains("running broker");
        assertThat(run("storage", "dump", "--data", data.resolve("nothing").toString())
                        .err()
                        .lines())
                .singleElement()
                .asString()
                .contains("not an Ordo data directory");
        assertThat(data.resolve("nothing")).doesNotExist();
        assertThat(storage("dump", "--topic", "ledger", "--shard", "1").err()).contains("no shard 1 of topic 'ledger'");
    }

    @Test
    void anIntactDirectoryIsListedAndDumpedAsConsumePrintsIt() throws IOException {
        Ending verified = storage("verify");
        assertThat(verified.out().lines()).singleElement().asString().contains("5 replicas", "no damage");
        assertThat(verified.code()).isZero();
        assertThat(storage("dump").out())
                .contains("Broker 1")
                .containsPattern("ledger +0 +0 +6 ")
                .containsPattern("orders +1 +0 +0 ");

        Ending dumped = storage("dump", "--topic", "ledger");
        assertThat(dumped.out()).hasLineCount(6).isEqualTo(consumed);
        assertThat(dumped.code()).isZero();
    }

    @Test
    void aTrimmedLogIsDumpedFromItsExactStart() throws IOException {
        assertThat(storage("dump").out()).containsPattern("trimmed +0 +2 +3 ");
        Ending dumped = storage("dump", "--topic", "trimmed");
        assertThat(dumped.out()).hasLineCount(1).contains("kept");
        assertThat(dumped.code()).isZero();
    }

    @Test
    void aDumpSaysHowManyEntriesItDoesNotShow() {
        Ending dumped = run("storage", "dump", "--data", crashed.toString(), "--topic", "ledger");
        assertThat(dumped.out()).isEqualTo(consumed);
        assertThat(dumped.err()).containsPattern("[1-9] journal entries beyond the checkpoint are not shown");
    }

    @Test
    void damagedRecordsAreNamedAndSkipped() throws IOException {
        Path segment = holderOf("replicas", "record-2");
        flip(segment, "record-2");
        flip(segment, "record-3");
        Files.write(segment.resolveSibling("index"), new byte[40]);

        Ending verified = storage("verify");
        assertThat(verified.code()).isEqualTo(1);
        assertThat(verified.out())
                .hasLineCount(3)
                .contains(segment + ": offsets 2 to 3 damaged", "topic 'ledger'", "index: damaged", "2 findings");
        assertThat(storage("verify", "--json").out())
                .contains("\"intact\":false", "\"damaged_offset\":2", "\"next_offset\":4");

        Ending dumped = storage("dump", "--topic", "ledger");
        assertThat(dumped.code()).isEqualTo(1);
        assertThat(dumped.out()).hasLineCount(4).contains("record-1", "record-4");
        assertThat(dumped.err()).contains("skipped damage at offsets 2 to 3");
    }

    @Test
    void recordsCanBeSavedThoughTheIdentityTheJournalAndTheCheckpointAreAllDamaged() throws IOException {
        Path checkpoint =
                holderOf("replicas", "record-2").resolve("../../../checkpoint").normalize();
        Path journal = holderOf("journal", "record-2");
        flip(checkpoint, "OCKP");
        flip(journal, "record-2");
        flip(data.resolve("identity"), "start-count");

        assertThat(storage("verify").out())
                .contains(checkpoint + ": damaged", journal + ": write ", "identity: damaged", "3 findings");
        Ending dumped = storage("dump", "--topic", "ledger");
        assertThat(dumped.out()).isEqualTo(consumed);
        assertThat(dumped.err()).contains("the checkpoint is damaged");
    }

    private Ending storage(String verb, String... options) throws IOException {
        Map<Path, String> before = fingerprints();
        Ending ending = run(Stream.concat(Stream.of("storage", verb, "--data", data.toString()), Stream.of(options))
                .toArray(String[]::new));
        assertThat(fingerprints()).isEqualTo(before);
        return ending;
    }

    private Map<Path, String> fingerprints() throws IOException {
        Map<Path, String> found = new TreeMap<>();
        for (Path path : tree(data)) {
            int content = Files.isRegularFile(path) ? Arrays.hashCode(Files.readAllBytes(path)) : 0;
            found.put(path, Files.getLastModifiedTime(path) + " " + content);
        }
        return found;
    }

    private Path holderOf(String folder, String text) throws IOException {
        for (Path path : tree(data.resolve(folder))) {
            if (Files.isRegularFile(path) && Files.readString(path, ISO_8859_1).contains(text)) {
                return path;
            }
        }
        throw new AssertionError("no file holds " + text);
    }

    private static void flip(Path file, String text) throws IOException {
        byte[] content = Files.readAllBytes(file);
        content[new String(content, ISO_8859_1).indexOf(text)] ^= 1;
        Files.write(file, content);
    }

    /** Without the reserve, which is large. */
    private static void copy(Path from, Path to) throws IOException {
        for (Path source : tree(from)) {
            Path target = to.resolve(from.relativize(source));
            if (Files.isDirectory(source)) {
                Files.createDirectories(target);
            } else if (!source.endsWith("reserve")) {
                Files.copy(source, target);
            }
        }
    }

    private static List<Path> tree(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.toList();
        }
    }

    private static Ending run(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal =
                new Terminal(InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8), Map.of());
        int code = Main.run(terminal, arguments);
        return new Ending(code, out.toString(UTF_8), err.toString(UTF_8));
    }
}
