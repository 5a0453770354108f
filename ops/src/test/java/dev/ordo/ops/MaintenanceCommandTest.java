package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ordo broker} and {@code ordo cluster rebalance}, against a cluster of one. */
class MaintenanceCommandTest {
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
    void whatWouldStopTheClusterIsRefusedWithTheReason() {
        ordo.run("broker drain 1", "").isError(1, "no other broker could take the lead");
        ordo.run("broker decommission 1", "").isError(2, "for good", "--yes");
        ordo.run("broker decommission 1 --yes", "").isError(1, "add a broker first");
        ordo.run("broker undrain 7", "").isError(1, "broker 7 is not in this cluster");
        assertThat(ordo.run("broker undrain 1", "").succeeds().err()).contains("in service");
    }

    @Test
    void limitsStayUntilTheyAreChanged() {
        assertThat(ordo.output("cluster rebalance --copy-rate unlimited --max-moves 3 --wait --json"))
                .contains("\"active\":false", "\"copy_rate\":\"unlimited\",\"max_moves\":3");
        assertThat(ordo.output("cluster rebalance --copy-rate default --json"))
                .contains("\"copy_rate\":\"64MiB\",\"max_moves\":3");
        ordo.run("cluster rebalance --copy-rate 5MB", "").isError(2, "such as 64MiB");
    }

    @Test
    void replicasNeedTheirBrokers() {
        String topic = ordo.topicWith("", "a\n");

        ordo.run("topic alter " + topic + " --replicas 3", "").isError(2, "from 1 to 1, the number of brokers");
        assertThat(ordo.output("topic alter " + topic + " --reset replicas --wait"))
                .containsPattern("replicas +1");
    }
}
