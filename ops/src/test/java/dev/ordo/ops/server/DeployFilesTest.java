package dev.ordo.ops.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.BrokerConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No build can run the files in {@code deploy}, but a setting that is renamed must not be left behind there. */
class DeployFilesTest {
    private static final Path DEPLOY = Path.of("deploy");

    @Test
    void theExampleConfiguresASecuredFounder() {
        ServerSettings settings = new ServerSettings();
        settings.addFile(DEPLOY.resolve("ordo.properties"));

        BrokerConfig config = settings.toConfig();

        assertThat(config.peers()).hasSize(3).contains(config.peerAdvertise());
        assertThat(config.url()).hasScheme("https");
        assertThat(config.security().adminTokenFile()).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Dockerfile", "compose.yaml", "kubernetes.yaml"})
    void everyVariableIsASetting(String file) throws IOException {
        List<String> named = Pattern.compile("ORDO_[A-Z_]+")
                .matcher(Files.readString(DEPLOY.resolve(file)))
                .results()
                .map(MatchResult::group)
                .toList();

        assertThat(named)
                .isNotEmpty()
                .isSubsetOf(Arrays.stream(ServerSetting.values())
                        .map(ServerSetting::variable)
                        .toList());
    }
}
