package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.broker.process.FreePorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the {@code sh} blocks of each page that shows output in them: in order, in one shell, in an empty directory, and
 * against a new broker. A block that is not to be run is marked {@code shell}. {@code -Ddocs.page=http.md} picks a page.
 */
class DocsIT {
    private static final Path DOCS = Path.of("../docs");
    private static final String FAILED = "[a command failed]";

    /** Without a terminal curl would print its progress. Whatever an example left running ends with the page. */
    private static final String PRELUDE = """
            export U=%1$s ORDO_URL=%1$s CURL_HOME=$PWD PATH=$(dirname "$1"):$PATH
            printf 'silent\\nshow-error\\n' >.curlrc
            trap 'kill $(jobs -p) 2>/dev/null' EXIT
            set -u
            """;

    @TempDir
    Path home;

    @TempDir
    Path scratch;

    static List<String> pages() throws IOException {
        List<String> pages = new ArrayList<>();
        try (Stream<Path> files = Files.list(DOCS)) {
            for (Path file : files.filter(page -> page.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                if (ShellExample.allIn(Files.readString(file)).stream().anyMatch(ShellExample::showsOutput)) {
                    pages.add(file.getFileName().toString());
                }
            }
        }
        String picked = System.getProperty("docs.page");
        return picked == null ? pages : List.of(picked);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void theExamplesDoWhatThePageSays(String page) throws Exception {
        Launched.assumeCurl();
        int port = FreePorts.first(1);
        String address = "127.0.0.1:" + port;
        List<ShellExample> examples = ShellExample.allIn(
                Files.readString(DOCS.resolve(page)).replaceAll("(127\\.0\\.0\\.1|localhost):7400", address));
        assertThat(examples).isNotEmpty();

        try (Broker broker = Broker.start(BrokerConfig.builder(scratch.resolve("data"))
                .listen(address)
                .peerListen("127.0.0.1:" + (port + FreePorts.PEER_PORT_DISTANCE))
                .journalBytes(16 << 20)
                .build())) {
            broker.ready().join();
            run(examples, "http://" + address);
        }

        SoftAssertions all = new SoftAssertions();
        for (int i = 0; i < examples.size(); i++) {
            check(all, examples.get(i), Files.exists(output(i)) ? Files.readString(output(i)) : FAILED);
        }
        all.assertAll();
    }

    private void run(List<ShellExample> examples, String url) throws Exception {
        StringBuilder script = new StringBuilder("cd '" + home + "'\n" + PRELUDE.formatted(url));
        for (int i = 0; i < examples.size(); i++) {
            // What a page shows may well be a failure.
            String onFailure = examples.get(i).showsOutput() ? "-" : "'echo \"" + FAILED + "\"'";
            script.append("exec >'%s' 2>&1; trap %s ERR\n".formatted(output(i), onFailure))
                    .append(examples.get(i).commands());
        }
        Files.writeString(scratch.resolve("page.sh"), script + "trap - ERR\n");
        try (Launched shell = Launched.shell(scratch, "exec timeout 100 bash page.sh \"$0\"")) {
            assertThat(shell.exitCode()).as("an example never ended").isNotEqualTo(124);
        }
    }

    private static void check(SoftAssertions all, ShellExample example, String output) {
        if (example.showsOutput()) {
            all.assertThat(output).as(example.commands()).matches(example::shows, example.shown());
        } else {
            // curl exits with 0 whatever the status.
            all.assertThat(output).as(example.commands()).doesNotContain(FAILED, "\"retriable\":");
        }
    }

    private Path output(int example) {
        return scratch.resolve("output-" + example);
    }
}
