package dev.ordo.ops;

import static dev.ordo.ops.Launched.PATIENCE;
import static dev.ordo.ops.Launched.ordo;
import static dev.ordo.ops.Launched.shell;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.broker.process.FreePorts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A newcomer's first minutes, through the real launcher. */
class DevIT {
    private final int port = FreePorts.first(3);
    private final String url = "http://127.0.0.1:" + port;

    @TempDir
    Path home;

    @Test
    void theCurlLinesThatDevPrintsWorkAndTheRecordOutlivesARestart() throws Exception {
        Launched.assumeCurl();
        try (Launched dev = dev().awaitOutput("curl")) {
            String script =
                    dev.out().lines().filter(line -> line.startsWith("  curl")).collect(Collectors.joining("\n"));

            assertThat(shell(home, script).succeeds().out()).contains("\"value\":\"my first record\"");

            dev.handle().destroy();
            dev.exitCode();
            assertThat(dev.err().lines()).allMatch(line -> line.contains(" INFO "));
        }
        try (Launched dev = dev().awaitOutput("curl")) {
            assertThat(ordo(home, "consume", "hello", "--url", url).succeeds().out())
                    .isEqualTo("my first record\n");
        }
        assertThat(home.resolve("ordo-data")).isNotEmptyDirectory();
    }

    @Test
    void aPortOrADirectoryInUseIsOneLine() throws Exception {
        try (Launched first = dev().awaitOutput("curl");
                Launched samePort = dev("--data=other");
                Launched sameDirectory = ordo(home, "dev", "--port=" + (port + 1))) {
            assertFailsInOneLine(samePort, "127.0.0.1:" + port, "in use", "--port");
            assertFailsInOneLine(sameDirectory, "ordo-data", "in use");
            assertFailsInOneLine(dev("--data=three", "--brokers=3"), "127.0.0.1:" + port, "in use", "--port");
        }
    }

    @Test
    void pipelinesEndQuietlyAndTakeAnyScriptInAnAsciiLocale() throws Exception {
        try (Launched dev = dev().awaitOutput("curl")) {
            Launched pipeline = shell(home, """
                    export ORDO_URL=%s LC_ALL=C
                    name=$(printf 'Zo\\303\\253') && seq 200000 >"$name"
                    "$0" topic create numbers >/dev/null && "$0" produce numbers "$name" --key "$name" 2>/dev/null
                    ("$0" consume numbers --follow; echo $? >busy) | head -n 2
                    ("$0" consume numbers --follow --last 1 --json; echo $? >idle) | head -n 1
                    rm "$name"
                    """.formatted(url)).succeeds();

            assertThat(pipeline.out()).startsWith("1\n2\n").endsWith("\"key\":\"Zo\u00EB\",\"value\":\"200000\"}\n");
            assertThat(pipeline.err()).isEmpty();
            assertThat(home.resolve("busy")).hasContent("0");
            assertThat(home.resolve("idle")).hasContent("0");

            sigtermEndsProduceWithItsReportAndItsOwnExitCode();
        }
    }

    private void sigtermEndsProduceWithItsReportAndItsOwnExitCode() throws Exception {
        try (Launched produce = ordo(home, "produce", "numbers", "--url", url);
                Launched consume = ordo(home, "consume", "numbers", "--from=200000", "--follow", "--url", url)) {
            produce.input().write("whole\nhal".getBytes(UTF_8));
            produce.input().flush();
            consume.awaitOutput("whole");

            produce.handle().destroy();
            produce.handle().onExit().join();

            assertFailsInOneLine(produce, "interrupted", "through line 1 was written (1 record), and nothing after");
        }
    }

    @Test
    void brokersDoNotOutliveADevThatIsKilledOutright() throws Exception {
        List<ProcessHandle> brokers;
        try (Launched dev = dev("--brokers=3").awaitOutput("curl")) {
            brokers = dev.handle().children().toList();
            assertThat(ordo(home, "cluster", "status", "--url", url).succeeds().out())
                    .contains("127.0.0.1:" + (port + 2));
        }

        // An orphan stays in the process table until something reaps it, but no longer has a command.
        assertThat(brokers).hasSize(3);
        await().atMost(PATIENCE)
                .until(() -> brokers.stream()
                        .allMatch(broker -> broker.info().command().isEmpty()));
        assertFailsInOneLine(dev(), "3 brokers", "--brokers 3");
    }

    @Test
    void theLauncherWorksThroughALink() throws Exception {
        Path link = Files.createSymbolicLink(home.resolve("a link"), Launched.LAUNCHER);

        Launched version = new Launched(home, List.of(link.toString(), "--version")).succeeds();

        assertThat(version.out()).matches("ordo \\d.*\n");
        assertThat(version.err()).isEmpty();
    }

    private Launched dev(String... options) throws Exception {
        return shell(home, "exec \"$0\" dev --port " + port + " " + String.join(" ", options));
    }

    private static void assertFailsInOneLine(Launched command, String... words) throws Exception {
        assertThat(command.exitCode()).isEqualTo(1);
        assertThat(command.err().lines().filter(line -> !line.contains(" INFO ")))
                .singleElement()
                .asString()
                .startsWith("ordo: ")
                .contains(words);
    }
}
