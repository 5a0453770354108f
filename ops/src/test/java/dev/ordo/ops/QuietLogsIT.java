package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class QuietLogsIT {
    @TempDir
    Path home;

    @Test
    void aStartANewTopicAndARollingRestartLogOnlyWhoCameAndWent() throws Exception {
        List<String> log = new CopyOnWriteArrayList<>();
        Layout layout = Layout.onFreePorts(home, 3);
        try (LocalCluster cluster = new LocalCluster(layout, List.of(Launched.QUICK_JVM), log::add)) {
            cluster.addSetting("--log-format=json");
            cluster.addSetting("--journal-bytes=16MiB");
            cluster.start();
            Launched.shell(home, """
                    export ORDO_URL=%s
                    "$0" topic create orders --shards 6 && seq 1000 | "$0" produce orders
                    """.formatted(layout.urls())).succeeds();
            for (int id : layout.ids()) {
                cluster.restart(id);
                Launched.ordo(home, "cluster", "health", "--wait", "--timeout=1m", "--url", layout.urls())
                        .succeeds();
            }
        }

        assertThat(log).isNotEmpty().allSatisfy(line -> {
            JsonObject fields = new JsonObject(line.replaceFirst("^broker \\d: ", ""));
            assertThat(fields.getString("level")).isEqualTo("INFO");
            assertThat(fields.getString("message")).matches("Broker \\d is (down|back)");
        });
    }
}
