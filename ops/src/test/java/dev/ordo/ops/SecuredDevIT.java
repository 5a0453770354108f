package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.process.FreePorts;
import dev.ordo.ops.security.BrokerFolder;
import dev.ordo.ops.security.Credentials;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ordo dev} with TLS and tokens. */
@Tag("long")
class SecuredDevIT {
    @Test
    void theLinesThatItPrintsWorkAndShowNoSecret(@TempDir Path home) throws Exception {
        Launched.assumeCurl();
        BrokerFolder folder = Credentials.issue(home.resolve("Ann's secrets"), List.of("localhost"));

        try (Launched dev = Launched.ordo(
                        home,
                        "dev",
                        "--port=" + FreePorts.first(1),
                        "--set=journal-bytes=16MiB",
                        "--set=tls-cert=" + folder.cert(),
                        "--set=tls-key=" + folder.key(),
                        "--set=tls-ca=" + folder.ca(),
                        "--set=admin-token-file=" + folder.adminTokenFile())
                .awaitOutput("my first record")) {
            String script =
                    dev.out().lines().filter(line -> line.contains("curl ")).collect(Collectors.joining("\n"));

            assertThat(Launched.shell(home, script).succeeds().out()).contains("\"value\":\"my first record\"");
            assertThat(dev.out() + dev.err()).doesNotContain(folder.adminToken());
        }
    }
}
