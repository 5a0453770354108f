package dev.ordo.ops.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.broker.BrokerConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerSettingsTest {
    private final ServerSettings settings = new ServerSettings();

    @TempDir
    Path home;

    @Test
    void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
        settings.addFlag(ServerSetting.ID, "1");
        settings.addVariables(Map.of("ORDO_ID", "2", "ORDO_JOURNAL_BYTES", "2MiB"));
        settings.addFile(
                file("\uFEFFdata = here \r\nid=3\r\njournal-bytes=3MiB\r\ncors-origins=http://a, http://b\r\n"));

        BrokerConfig config = settings.toConfig();

        assertThat(config.id()).isEqualTo(1);
        assertThat(config.journalBytes()).isEqualTo(2 << 20);
        assertThat(config.data()).isEqualTo(Path.of("here"));
        assertThat(config.corsOrigins()).containsExactly("http://a", "http://b");
    }

    @Test
    void aMisspeltSettingIsRefused() throws IOException {
        Path file = file("peer=127.0.0.1:1");

        assertThatThrownBy(() -> settings.addFile(file)).hasMessageContainingAll("'peer' in " + file, "peers");
        assertThatThrownBy(() -> settings.addVariables(Map.of("ORDO_PORT", "80")))
                .hasMessageContainingAll("ORDO_PORT", "ORDO_LISTEN");
    }

    @Test
    void theVariablesOfClientsAndOfKubernetesAreLeftAlone() {
        settings.addVariables(Map.of(
                "ORDO_DATA", "here",
                "ORDO_URL", "http://127.0.0.1:1",
                "ORDO_SERVICE_HOST", "127.0.0.1",
                "ORDO_PORT", "tcp://127.0.0.1:1",
                "ORDO_PORT_1_TCP_PROTO", "tcp"));

        assertThat(settings.toConfig().data()).isEqualTo(Path.of("here"));
    }

    @Test
    void aBadValueNamesWhereItCameFrom() {
        settings.addVariables(Map.of("ORDO_DATA", "here", "ORDO_INSECURE", "yes"));

        assertThatThrownBy(settings::toConfig).hasMessage("ORDO_INSECURE: 'yes' is neither true nor false");
    }

    private Path file(String text) throws IOException {
        return Files.writeString(home.resolve("ordo.properties"), text);
    }
}
