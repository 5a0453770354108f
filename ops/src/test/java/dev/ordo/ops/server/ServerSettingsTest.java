package dev.ordo.ops.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.broker.BrokerConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "metadata-voters | 4         | must be 3 or 5",
                "copy-rate       | 0         | 64KiB or more",
                "copy-rate       | fast      | fast",
                "rack            | row 7     | letters",
                "peer-advertise  | 0.0.0.0:1 | Name this host",
                "tls-cert        | cert.pem  | --tls-key",
                "tls-terminated  | yes       | neither true nor false",
                "journal-bytes   | 1KiB      | 1MiB or more"
            })
    void aWrongValueIsOneLineThatNamesItsSetting(String name, String value, String cure) throws IOException {
        settings.addFile(file("data=here\n" + name + "=" + value));

        assertThatThrownBy(settings::toConfig)
                .hasMessageContainingAll(name, cure)
                .hasMessageNotContaining("\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"data=\"here\"", "data=here # the big disk", "data=here\ndata=there", "data=here\u00A0"})
    void aLineThatWouldNameAnotherDirectoryThanItSeemsToIsRefused(String text) throws IOException {
        Path file = file(text);

        assertThatThrownBy(() -> settings.addFile(file)).hasMessageStartingWith("'data' in " + file);
    }

    @Test
    void aCopyRateIsASizeOrUnlimited() {
        BrokerConfig.Builder config = BrokerConfig.builder(home);

        assertThat(ServerSetting.COPY_RATE.apply(config, "8MiB/s").build().copyRate())
                .isEqualTo(8 << 20);
        assertThat(ServerSetting.COPY_RATE.apply(config, "Unlimited").build().copyRate())
                .isEqualTo(BrokerConfig.UNLIMITED);
    }

    @Test
    void theManualListsEverySettingWithTheDefaultThatTheCodeHas() throws IOException {
        String page = Files.readString(Path.of("../docs/operations.md"));
        String table = page.substring(page.indexOf("| Setting |"), page.indexOf("Lists take commas"));
        List<MatchResult> rows = Pattern.compile("(?m)^\\| `([a-z-]+)` \\| (`(.+?)`)?")
                .matcher(table)
                .results()
                .toList();
        StringBuilder defaults = new StringBuilder("data=here\n");
        rows.stream()
                .filter(row -> row.group(3) != null)
                .forEach(row -> defaults.append(row.group(1) + "=" + row.group(3) + "\n"));
        settings.addFile(file(defaults.toString()));

        assertThat(rows.stream().map(row -> row.group(1)))
                .containsExactlyInAnyOrderElementsOf(Stream.of(ServerSetting.values())
                        .map(ServerSetting::key)
                        .toList());
        assertThat(settings.toConfig())
                .isEqualTo(BrokerConfig.builder(Path.of("here")).build());
        assertThat(settings.logFormat()).isEqualTo(new ServerSettings().logFormat());
    }

    private Path file(String text) throws IOException {
        return Files.writeString(home.resolve("ordo.properties"), text);
    }
}
