package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.broker.StartupException;
import dev.ordo.broker.security.SecuritySettings;
import dev.ordo.ops.Shell.Ending;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.ops.security.BrokerFolder;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.ops.terminal.Wiring;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ordo credentials} and {@code ordo token}. */
class SecurityCommandsTest {
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path home;

    @Test
    void aSecondRunKeepsTheAuthorityAndTheAdminToken() throws IOException {
        run("credentials " + home + " a.example,10.0.0.1 b.example").succeeds();
        BrokerFolder a = new BrokerFolder(home.resolve("a.example"));
        String authority = Files.readString(a.ca());
        String certificate = Files.readString(a.cert());
        String token = a.adminToken();

        Ending again = run("credentials " + home + " a.example").succeeds();

        assertThat(a.ca()).hasContent(authority);
        assertThat(a.adminToken()).isEqualTo(token);
        assertThat(a.cert()).content().isNotEqualTo(certificate);
        assertThat(again.out() + again.err()).doesNotContain(token);
        assertThat(Files.getPosixFilePermissions(a.key()))
                .isEqualTo(Files.getPosixFilePermissions(a.adminTokenFile()))
                .isEqualTo(Files.getPosixFilePermissions(home.resolve("ca-key.pem")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void badHostsAndHalfAnAuthorityChangeNothing() throws IOException {
        run("credentials " + home + " good b.example:7400").isError(2, "no port");
        run("credentials " + home + " ../up").isError(2, "neither a host name");
        assertThat(home).isEmptyDirectory();

        run("credentials " + home + " good").succeeds();
        String authority = Files.readString(home.resolve("ca.pem"));
        Files.delete(home.resolve("ca-key.pem"));

        assertThat(run("credentials " + home + " good").err()).contains("no file", "ca-key.pem");
        assertThat(home.resolve("ca.pem")).hasContent(authority);
    }

    @Test
    void aTokenIsMadeUsedListedAndRevoked() throws IOException {
        BrokerFolder folder = folder();
        try (Broker broker = Broker.start(config(folder))) {
            broker.ready().join();
            environment.put("ORDO_URL", broker.url().toString());
            run("token list").isError(1, "authority", "--ca");
            run("token list --ca " + folder.ca()).isError(1, "needs a token", "ORDO_TOKEN");
            environment.putAll(Map.of("ORDO_CA", folder.ca().toString(), "ORDO_TOKEN", folder.adminToken()));

            String secret = run("token create shop --rights write,read --prefix shop. --expires-in 1d")
                    .succeeds()
                    .out();
            Path file = Files.writeString(home.resolve("shop"), "\uFEFF" + secret.replace("\n", "\r\n"));

            assertThat(run("token whoami --token-file " + file).out()).startsWith("shop: read,write on topics");
            assertThat(run("token list").out()).contains("shop.*").doesNotContain(secret.strip());
            run("topic create shop.a --token-file " + file).isError(1, "needs the admin right");
            assertThat(run("token revoke -y " + secret.strip()).err())
                    .contains("give its name")
                    .doesNotContain(secret.strip());
            run("token revoke shop").isError(2, "--yes");
            run("token revoke shop --yes").succeeds();
            run("token whoami --token-file " + file).isError(1, "no such token");
        }
    }

    @Test
    void aSecretInPlaceOfItsFileIsNotRepeated() throws IOException {
        String secret = folder().adminToken();

        assertThat(run("token list --url http://127.0.0.1:1 --token-file " + secret)
                        .err())
                .contains("in place of a file")
                .doesNotContain(secret);
    }

    @Test
    void aBrokerDoesNotStartWithAnotherOnesKey() throws IOException {
        BrokerFolder folder = folder();
        Files.write(folder.key(), Files.readAllBytes(home.resolve("ca-key.pem")));

        assertThatThrownBy(() -> Broker.start(config(folder)))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("is not that of the certificate");
    }

    private BrokerFolder folder() {
        return new BrokerFolder(Path.of(
                run("credentials " + home + " localhost").succeeds().out().strip()));
    }

    private BrokerConfig config(BrokerFolder folder) {
        Layout layout = Layout.onFreePorts(home, 1);
        return BrokerConfig.builder(layout.directory(1))
                .listen(layout.address(1))
                .peerListen(layout.peerAddress(1))
                .journalBytes(4 << 20)
                .security(
                        new SecuritySettings(folder.cert(), folder.key(), folder.ca(), false, folder.adminTokenFile()))
                .build();
    }

    private Ending run(String command) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8), environment, Wiring.UNKNOWN);
        int code = Main.run(terminal, command.split(" ", -1));
        return new Ending(code, out.toString(UTF_8), err.toString(UTF_8));
    }
}
