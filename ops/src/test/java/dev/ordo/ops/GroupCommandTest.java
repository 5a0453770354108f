package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.Consumer;
import dev.ordo.client.ConsumerOptions;
import dev.ordo.client.Ordo;
import dev.ordo.ops.Shell.Ending;
import dev.ordo.ops.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ordo consume --group} and {@code ordo group}. */
class GroupCommandTest {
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
    void eachRunGoesOnWhereTheLastEnded() {
        String topic = ordo.topicWith("", "old\n");
        String consume = "consume " + topic + " --group g --from latest";

        assertThat(ordo.output(consume)).isEmpty();
        ordo.run("produce " + topic, "a\nb\n").succeeds();
        assertThat(ordo.output("group list " + topic)).containsPattern("g +0 +2\n");

        assertThat(ordo.output(consume)).isEqualTo("a\nb\n");
        assertThat(ordo.output("group describe " + topic + " g --json")).contains("\"members\":[],\"lag\":0");
    }

    @Test
    void whatCouldNotBeWrittenOutIsNotCommitted() {
        String topic = ordo.topicWith("", "a\n");
        OutputStream fullDisk = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException("No space left on device");
            }

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                if (length > 0) {
                    write(bytes[from]);
                }
            }
        };
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                fullDisk,
                new PrintStream(OutputStream.nullOutputStream()),
                Map.of("ORDO_URL", ordo.url().toString()));

        assertThat(Main.run(terminal, "consume", topic, "--group=g")).isEqualTo(1);

        assertThat(ordo.output("consume " + topic + " --group g")).isEqualTo("a\n");
    }

    @Test
    void aNewcomerWaitsForItsShareButNotForEver() throws Exception {
        ordo.output("topic create shared --shards 2");
        ordo.run("produce shared --shard 0", "a\n").succeeds();
        ordo.run("produce shared --shard 1", "b\n").succeeds();
        try (Ordo client = Ordo.connect(ordo.url().toString());
                Consumer other = client.topic("shared")
                        .join("g", ConsumerOptions.defaults().withMember("other"))) {
            ordo.run("consume shared --group g --timeout 1s", "").isError(1, "records left", "ordo group describe");
            ordo.run("group delete shared g --yes", "").isError(1, "live members");

            FutureTask<Ending> newcomer = new FutureTask<>(() -> ordo.run("consume shared --group g", ""));
            new Thread(newcomer).start();
            await().atMost(Launched.PATIENCE).until(() -> {
                other.poll(Duration.ofMillis(10));
                return newcomer.isDone();
            });

            assertThat(newcomer.get().succeeds().out()).matches("[ab]\n");
            assertThat(newcomer.get().err()).contains("'other'", "still reading 1 shard");
        }
    }

    @Test
    void anInterruptedFollowerCommitsAndLeaves() throws Exception {
        String topic = ordo.topicWith("", "a\n");
        FutureTask<Ending> follower = new FutureTask<>(() -> ordo.run("consume " + topic + " --group g -f", ""));
        Thread thread = new Thread(follower);
        thread.start();
        await().atMost(Launched.PATIENCE)
                .until(() -> ordo.output("group list " + topic + " --json").contains("\"lag\":0"));

        thread.interrupt();

        assertThat(follower.get().out()).isEqualTo("a\n");
        assertThat(ordo.output("group list " + topic + " --json")).contains("\"members\":[],\"lag\":0");
    }

    @Test
    void aGroupThatATrimOvertookReadsOnOnlyAfterAReset() {
        String topic = ordo.topicWith("", "a\nb\nc\n");
        String group = " " + topic + " g";
        ordo.output("group reset" + group + " --to 1 --yes");
        ordo.output("topic trim " + topic + " --before 2 --yes");

        ordo.run("consume " + topic + " --group g", "").isError(1, "ordo group reset" + group + " --to earliest");
        assertThat(ordo.output("group reset" + group + " --to-time 1h --dry-run --json"))
                .isEqualTo("{\"dry_run\":true,\"shards\":[{\"shard\":0,\"from\":1,\"to\":2}]}\n");
        ordo.run("group reset" + group + " --to latest", "").isError(2, "skip 2 and repeat 0", "--yes");
        assertThat(ordo.output("group describe" + group)).contains("(overtaken)");

        ordo.output("group reset" + group + " --to earliest --yes");
        assertThat(ordo.output("consume " + topic + " --group g")).isEqualTo("c\n");
        ordo.output("group delete" + group + " --yes");
        ordo.run("group describe" + group, "").isError(1, "'g'");
    }
}
