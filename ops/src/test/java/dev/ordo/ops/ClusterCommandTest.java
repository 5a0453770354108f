package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.ops.process.LocalCluster.Layout;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterCommandTest {
    private static Shell ordo;

    @TempDir
    Path data;

    @BeforeAll
    static void start(@TempDir Path home) {
        ordo = new Shell(home);
    }

    @AfterAll
    static void stop() {
        ordo.close();
    }

    @Test
    void aClusterThatIsWellTakesOneLine() {
        assertThat(ordo.output("cluster health --wait")).isEqualTo("The cluster is healthy.\n");
        assertThat(ordo.output("cluster status")).containsPattern("\n1 +up +none +" + ordo.url() + " +\\S+ +1 +1\n");
    }

    @Test
    void withNoBrokerTheVerdictIsUnreachableHoweverLongItWaits() {
        String url = Layout.onFreePorts(data, 1).url(1);

        Shell.Ending ending = ordo.run("cluster health --wait --timeout 300ms --json --url " + url, "");

        assertThat(ending.code()).isEqualTo(1);
        assertThat(ending.out()).contains("\"healthy\":false", "\"verdict\":\"unreachable\"", url);
    }

    @Test
    void aClusterThatLacksAFounderSaysWhichAndTheWaitEndsWhenItComes() {
        Layout layout = Layout.onFreePorts(data, 2);
        try (Broker first = founder(layout, 1)) {
            Shell.Ending alone = ordo.run("cluster health --url " + first.url(), "");
            assertThat(alone.code()).isEqualTo(1);
            assertThat(alone.out()).startsWith("The cluster is unavailable:\n").contains(layout.peerAddress(2));

            CompletableFuture<String> waiting = CompletableFuture.supplyAsync(
                    () -> ordo.output("cluster health --wait --timeout 2m --url " + first.url()));
            try (Broker second = founder(layout, 2)) {
                assertThat(waiting.join()).isEqualTo("The cluster is healthy.\n");
            }
        }
    }

    private static Broker founder(Layout layout, int id) {
        return Broker.start(BrokerConfig.builder(layout.directory(id))
                .id(id)
                .listen(layout.address(id))
                .peerListen(layout.peerAddress(id))
                .peers(List.of(layout.peerAddress(1), layout.peerAddress(2)))
                .journalBytes(4 << 20)
                .build());
    }
}
