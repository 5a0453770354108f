package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.process.FreePorts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@code bash} blocks of the page on security, which start three brokers of their own, on free ports. */
@Tag("long")
class SecurityPageIT {
    private static final String PRELUDE = """
            export PATH=$(dirname "$1"):$PATH
            trap 'kill $(jobs -p); wait' EXIT
            set -u
            """;

    @Test
    void itsCommandsSetUpASecuredCluster(@TempDir Path home) throws Exception {
        Launched.assumeCurl();
        int before = FreePorts.first(3) - 1;
        String page = Files.readString(Path.of("../docs/security.md"))
                .replace("```bash", "```sh")
                .replaceAll(":740(\\d|\\$id)", ":\\$((" + before + " + $1))")
                .replaceAll(":750(\\d|\\$id)", ":\\$((" + (before + FreePorts.PEER_PORT_DISTANCE) + " + $1))");
        List<ShellExample> examples = ShellExample.allIn(page);
        StringBuilder script = new StringBuilder(PRELUDE);
        for (int i = 0; i < examples.size(); i++) {
            script.append("exec >output-%d 2>&1\n".formatted(i))
                    .append(examples.get(i).commands());
        }
        Files.writeString(home.resolve("page.sh"), script);

        try (Launched shell = Launched.shell(home, "exec timeout 110 bash page.sh \"$0\"")) {
            shell.exitCode();
        }

        assertThat(examples).filteredOn(ShellExample::showsOutput).isNotEmpty();
        for (int i = 0; i < examples.size(); i++) {
            ShellExample example = examples.get(i);
            String output = Files.readString(home.resolve("output-" + i));
            if (example.showsOutput()) {
                assertThat(output)
                        .matches(text -> new ShellExample("", "…" + example.shown()).shows(text), example.shown());
            } else {
                assertThat(output).doesNotContain("ordo: ");
            }
        }
        for (int id = 1; id <= 3; id++) {
            assertThat(home.resolve("broker-" + id + ".log"))
                    .content()
                    .contains("https://")
                    .doesNotContainPattern("ordo_[0-9a-f]{64}|PRIVATE KEY|WARNING");
        }
    }
}
