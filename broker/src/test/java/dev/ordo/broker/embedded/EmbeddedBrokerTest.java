package dev.ordo.broker.embedded;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class EmbeddedBrokerTest {
    private static final Pattern EXAMPLE = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final Pattern PRINTS = Pattern.compile("// prints: (.*)");

    @TempDir
    Path home;

    /** The application then dies with its broker open, as a test run that is killed does. */
    @Test
    void theManualsExamplesRunWithNoFlagsAndLeaveNothingBehind() throws IOException, InterruptedException {
        String examples = examplesIn("sdk.md") + examplesIn("groups.md");
        List<String> promised =
                PRINTS.matcher(examples).results().map(line -> line.group(1)).toList();

        Process application = Application.start(home, """
                String url = EmbeddedBroker.start().url();
                %s
                System.out.println("done");
                System.in.read();
                """.formatted(examples));
        List<ProcessHandle> brokers;
        try {
            assertThat(application.inputReader().lines().takeWhile(line -> !line.equals("done")))
                    .isNotEmpty()
                    .containsExactlyElementsOf(promised);
            brokers = application.children().toList();
            assertThat(brokers).hasSize(1);
            assertThat(home.resolve("tmp")).isDirectoryContaining("glob:**/ordo-embedded-*");
        } finally {
            application.destroyForcibly().waitFor();
        }

        await().untilAsserted(() -> assertThat(home.resolve("tmp")).isEmptyDirectory());
        // An orphan that has ended counts as alive until it is reaped, but has no command.
        await().until(() -> brokers.get(0).info().command().isEmpty());
    }

    /** As one block, since a page's examples share their variables. */
    private static String examplesIn(String page) throws IOException {
        return EXAMPLE.matcher(Files.readString(Path.of("../docs", page)))
                .results()
                .map(example -> example.group(1))
                .collect(joining("", "{\n", "}\n"));
    }
}
