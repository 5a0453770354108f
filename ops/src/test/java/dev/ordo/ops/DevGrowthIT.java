package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.process.FreePorts;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class DevGrowthIT {
    private final int port = FreePorts.first(4);

    @TempDir
    Path home;

    @Test
    void aDevClusterGrowsFromOneBrokerAndRestartsWithoutTheOneThatWasDecommissioned() throws Exception {
        inCluster(1, "\"$0\" topic create hello && echo first | \"$0\" produce hello");

        assertThat(inCluster(4, "\"$0\" broker decommission 1 --yes --wait >&2 && \"$0\" cluster health --wait"))
                .isEqualTo("The cluster is healthy.\n");

        assertThat(inCluster(4, "\"$0\" consume hello && \"$0\" cluster status"))
                .startsWith("first\n")
                .containsPattern("\n2 +up +rack-2 ")
                .doesNotContain("rack-1");

        String server = "exec \"$0\" server --data ordo-data/broker-1 --journal-bytes 16MiB"
                + " --listen 127.0.0.1:%d --peer-listen 127.0.0.1:%d"
                        .formatted(port, port + FreePorts.PEER_PORT_DISTANCE);
        try (Launched again = Launched.shell(home, server)) {
            assertThat(again.exitCode())
                    .as("the code at which systemd gives up")
                    .isEqualTo(2);
            assertThat(again.err()).contains("Broker 1 was decommissioned");
        }
    }

    private String inCluster(int brokers, String script) throws Exception {
        String dev = "exec \"$0\" dev --port %d --brokers %d --set 'rack=rack-{id}' --set journal-bytes=16MiB";
        try (Launched cluster =
                Launched.shell(home, dev.formatted(port, brokers)).awaitOutput("curl")) {
            String last = "http://127.0.0.1:" + (port + brokers - 1);
            String output = Launched.shell(home, "export ORDO_URL=" + last + "\n" + script)
                    .succeeds()
                    .out();
            cluster.handle().destroy();
            cluster.exitCode();
            return output;
        }
    }
}
