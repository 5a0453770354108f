package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.process.FreePorts;
import dev.ordo.ops.terminal.Wiring;
import dev.ordo.ops.terminal.Wiring.End;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Usage errors, {@code topic} and {@code consume}. */
class CommandLineTest {
    private static final Wiring AT_A_TERMINAL = new Wiring(End.TERMINAL, End.TERMINAL, End.TERMINAL);

    @TempDir
    static Path home;

    private static Shell ordo;

    @BeforeAll
    static void startBroker() {
        ordo = new Shell(home);
        ordo.output("topic create sharded --shards 3");
    }

    @AfterAll
    static void stopBroker() {
        ordo.close();
    }

    @ParameterizedTest(name = "ordo {0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            prodcue t                                      | 2 | did you mean produce?
            topic                                          | 2 | ordo topic --help
            topic create a/b                               | 2 | not a topic name
            topic create t --shards many                   | 2 | --shards
            topic create t --shards 0                      | 2 | shards
            topic create t --batch-max-bytes 1MB           | 2 | like 64KiB
            topic create t --retention-max-age 7           | 2 | --retention-max-age
            topic create sharded --shards 4                | 1 | exists
            topic describe missing                         | 1 | missing
            topic alter sharded                            | 2 | give a setting
            topic alter sharded --reset age                | 2 | such as retention-max-age
            topic alter sharded --batch-linger-ms 1 --reset batch-linger-ms | 2 | not both
            topic alter sharded --retention-max-age 1h     | 2 | --yes
            topic trim sharded --before 0                  | 2 | --shard, from 0 to 2
            topic trim sharded --shard 1 --before 5 --yes  | 1 | give --before 0
            topic fence sharded                            | 2 | --shard
            topic delete sharded                           | 2 | --yes
            topic list --url localhost                     | 2 | http://
            topic list --timeout 5                         | 2 | like 500ms
            produce missing                                | 1 | missing
            produce sharded no-such-file                   | 1 | no such file
            produce sharded --format csv                   | 2 | JSONL
            produce sharded --key a --key-field b          | 2 | not both
            produce sharded --format jsonl --key a         | 2 | leave --format out
            produce sharded --if-epoch 1                   | 2 | --shard
            produce sharded --shard 0 --if-next-offset -1  | 2 | negative
            produce sharded --atomic                       | 1 | no records
            consume sharded --from 5                       | 2 | --shard
            consume sharded --shard 3                      | 1 | 0 to 2
            consume sharded --shard 0 --from 5             | 1 | --from latest
            consume sharded --from yesterday               | 2 | --since
            consume sharded --cursor nonsense              | 2 | cursor
            consume sharded --last 1 --from latest         | 2 | only one
            consume sharded --group g --last 1             | 2 | ordo group reset
            consume sharded --member m                     | 2 | --group
            group reset sharded g                          | 2 | --to-time
            group reset sharded g --to 5                   | 2 | --shard
            server                                         | 2 | --data
            dev --brokers 0                                | 2 | --brokers
            bench --workload fastest                       | 2 | bulk-global
            """)
    void aMistakeIsOneLineWithItsCure(String command, int code, String cure) {
        ordo.run(command, "").isError(code, cure);
    }

    @Test
    void anUnknownOptionIsNamedWithoutItsValue() {
        for (String given : List.of("--password hunter2", "--password=hunter2")) {
            assertThat(ordo.run("topic list " + given, "").err())
                    .contains("'--password'")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void aBrokerThatIsNotThereIsNamed() {
        String address = "127.0.0.1:" + FreePorts.first(1);

        ordo.run("cluster status --url http://" + address, "").isError(1, address);
    }

    @Test
    void topicsAreCreatedListedAndDeleted() {
        ordo.output("topic create tuned --ordering SHARDED --shards 2 --batch-linger-ms 3 --batch-max-bytes 64KiB");

        assertThat(settings("tuned")).contains("batch-linger-ms 3", "batch-max-bytes 64KiB");
        assertThat(ordo.output("topic list")).containsPattern("tuned +sharded +2 +1");
        ordo.output("topic delete tuned --yes");
        assertThat(ordo.output("topic list --json")).startsWith("{\"topics\":[").doesNotContain("tuned");
    }

    @Test
    void settingsChangeOneByOneAndOnlyAShorterRetentionNeedsConsent() {
        ordo.output("topic create kept --retention-max-age 7d --retention-max-bytes 10GiB --idempotency-window 1h");

        ordo.output("topic alter kept --retention-max-age 30d --reset idempotency-window");
        ordo.run("topic alter kept --retention-max-bytes 1GiB", "").isError(2, "--yes");
        assertThat(settings("kept"))
                .contains("retention-max-age 30d", "retention-max-bytes 10GiB", "idempotency-window 5m");

        ordo.output("topic alter kept --retention-max-bytes 1GiB --reset retention-max-age --yes");
        assertThat(settings("kept")).contains("retention-max-age none", "retention-max-bytes 1GiB");
    }

    @Test
    void aTrimAsksAtATerminalAndNeverTakesItsAnswerFromAPipe() {
        String topic = ordo.topicWith("", "a\nb\nc\n");
        String trim = "topic trim " + topic + " --before 2";

        ordo.run(trim, "y\n").isError(2, "offsets 0 to 1", "--yes");
        assertThat(ordo.run(trim, "\n", AT_A_TERMINAL).err()).contains("[y/N]", "nothing was changed");
        assertThat(ordo.output("consume " + topic)).isEqualTo("a\nb\nc\n");

        ordo.run(trim, "Y\n", AT_A_TERMINAL).succeeds();
        assertThat(ordo.output("consume " + topic)).isEqualTo("c\n");
        assertThat(ordo.output(trim + " --json")).isEqualTo("{\"start_offset\":2,\"next_offset\":3,\"epoch\":0}\n");
    }

    @Test
    void aReadThatReachesBeforeATrimSaysSo() {
        String topic = ordo.topicWith("", "a\nb\nc\n");
        ordo.output("topic trim " + topic + " --before 1 --yes");

        ordo.run("consume " + topic + " --from 0", "").isError(1, "starts at offset 1", "--from earliest");
        for (String tooFarBack : new String[] {" --last 3", " --since 1h"}) {
            Shell.Ending read = ordo.run("consume " + topic + tooFarBack, "").succeeds();
            assertThat(read.out()).isEqualTo("b\nc\n");
            assertThat(read.err()).contains("keeps nothing before offset 1");
        }
        assertThat(ordo.run("consume " + topic + " --last 2", "").err()).isEmpty();
    }

    @Test
    void eachShardHasItsOwnOffsetsAndEpoch() {
        ordo.output("topic create pair --shards 2");
        ordo.run("produce pair --shard 1", "a\nb\n").succeeds();

        assertThat(ordo.output("topic fence pair --shard 1 --json")).isEqualTo("{\"epoch\":1,\"next_offset\":2}\n");

        String logs = "\"logs\":[{\"shard\":0,\"start_offset\":0,\"next_offset\":0,\"epoch\":0},"
                + "{\"shard\":1,\"start_offset\":0,\"next_offset\":2,\"epoch\":1}]}";
        assertThat(ordo.output("topic tail pair --json")).isEqualTo("{" + logs + "\n");
        assertThat(ordo.output("topic describe pair --json")).contains("\"name\":\"pair\"", logs);
        assertThat(settings("pair")).contains("1 1 [1] 0 2 2 1");
        ordo.run("topic lift pair --shard 1 --if-epoch 7", "").isError(3, "epoch 1");
    }

    @Test
    void aCursorCarriesOnInEveryShard() {
        ordo.output("topic create resumed --shards 2");
        ordo.run("produce resumed --shard 0", "old\n").succeeds();
        String cursor =
                ordo.run("consume resumed --print-cursor", "").succeeds().err().strip();
        ordo.run("produce resumed --shard 0", "a\n").succeeds();
        ordo.run("produce resumed --shard 1", "b\n").succeeds();

        assertThat(ordo.output("consume resumed --cursor=" + cursor).lines()).containsExactlyInAnyOrder("a", "b");
    }

    private static String settings(String topic) {
        return ordo.output("topic describe " + topic).replaceAll(" +", " ");
    }
}
