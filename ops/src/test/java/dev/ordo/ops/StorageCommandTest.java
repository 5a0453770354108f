package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.client.AppendOptions;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.storage.file.Disk;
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
    private static String consumedInOrder;
    private static Ending whileRunning;
    private static Ending backedUp;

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
            Topic merged = ordo.createTopic("merged", TopicSpec.global(2));
            for (int i = 0; i < 8; i++) {
                merged.append(
                        List.of(Event.of("merged-a" + i), Event.of("merged-b" + i)),
                        AppendOptions.defaults().withIdempotencyKey("key-" + i));
            }
            merged.trim(3);
            consumedInOrder = run(
                            "consume", "merged", "--json", "--url", broker.url().toString())
                    .out();
            consumed = run("consume", "ledger", "--json", "--url", broker.url().toString())
                    .out();
            whileRunning = run("storage", "verify", "--data", stopped.toString());
        }
        copy(stopped, home.resolve("before"));
        try (Broker broker = Broker.start(config);
                Ordo ordo = Ordo.connect(broker.url().toString())) {
            broker.ready().join();
            ordo.topic("ledger").append(List.of(Event.of("unsaved")));
            backedUp = run(
                    "storage",
                    "backup",
                    "--data",
                    stopped.toString(),
                    "--to",
                    home.resolve("backup").toString());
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
        assertThat(verified.out().lines()).singleElement().asString().contains("8 replicas", "no damage");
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

    @Test
    void aGlobalTopicOfSeveralShardsIsDumpedInItsOrder() throws IOException {
        assertThat(storage("dump").out()).containsPattern("merged +sequencer +3 +16 ");
        assertThat(storage("dump", "--topic", "merged").out()).hasLineCount(13).isEqualTo(consumedInOrder);

        flip(holderOf("replicas", "merged-b4"), "merged-b4");
        Ending dumped = storage("dump", "--topic", "merged");
        assertThat(dumped.out()).hasLineCount(11).contains("merged-b3", "merged-a5");
        assertThat(dumped.err()).contains("topic 'merged': skipped damage at offsets 8 to 9");
    }

    @Test
    void aBackupIsVerifiedAndSaysWhatItHolds() throws IOException {
        assertThat(backedUp.out()).contains("8 replicas", "no damage", "Broker 1", "every shard of the cluster");
        assertThat(backedUp.code()).isZero();

        Disk.deleteTree(data);
        copy(home.resolve("backup"), data);
        assertThat(storage("dump", "--topic", "ledger").out()).isEqualTo(consumed);
        Disk.deleteTree(holderOf("replicas", "record-2").resolve("../../..").normalize());
        Ending incomplete = storage("verify");
        assertThat(incomplete.out()).contains("the folder of replica shard-", "does not hold ledger/0");
        assertThat(incomplete.code()).isEqualTo(1);
    }

    @Test
    void aRecoveryNeedsConsentAndReportsEachTail() throws IOException {
        Path recovered = home.resolve("recovered");
        String[] recover = {"storage", "recover", "--from", crashed.toString(), "--data", recovered.toString()};
        Ending refused = run(recover);
        assertThat(refused.code()).isEqualTo(2);
        assertThat(refused.err()).hasLineCount(1).contains("--accept-data-loss");
        assertThat(recovered).doesNotExist();

        String[] accepted = Stream.concat(Stream.of(recover), Stream.of("--accept-data-loss"))
                .toArray(String[]::new);
        assertThat(run(accepted).out())
                .containsPattern("ledger +0 +0 +7 ")
                .containsPattern("merged +sequencer +3 +16 ")
                .contains("broker 1 of the new cluster")
                .doesNotContain("Missing", "Renumbered");
        assertThat(run("storage", "dump", "--data", recovered.toString(), "--topic", "ledger")
                        .out())
                .startsWith(consumed)
                .contains("unsaved");
        assertThat(run(accepted).err()).hasLineCount(1).contains("is not empty");
    }

    @Test
    void aBrokerWithNoPeersIsRecoveredAndNotRestored() {
        Ending refused = run(
                "storage",
                "restore",
                "--from",
                home.resolve("backup").toString(),
                "--data",
                home.resolve("restored").toString());
        assertThat(refused.err()).hasLineCount(1).contains("use ordo storage recover");
        assertThat(home.resolve("restored")).doesNotExist();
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
