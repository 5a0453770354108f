package dev.ordo.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class BrokerConfigTest {
    private final BrokerConfig.Builder config = BrokerConfig.builder(Path.of("unused"));

    @Test
    void bothPortsAreOnLoopbackByDefault() {
        assertThat(config.build().listen()).hasToString("127.0.0.1:7400");
        assertThat(config.build().peerListen()).hasToString("127.0.0.1:7500");
    }

    @Test
    void anyOtherAddressNeedsInsecure() {
        config.peerListen("0.0.0.0:7500");
        assertThatThrownBy(config::build).hasMessageContainingAll("--peer-listen", "--insecure");

        config.insecure(true).listen("0.0.0.0:7400");
        assertThatThrownBy(config::build).hasMessageContaining("--advertise");

        assertThat(config.advertise("http://ordo.example:7400/").build().url()).hasToString("http://ordo.example:7400");
    }

    @Test
    void withTlsAndATokenItNeedsNoInsecure() {
        config.listen("0.0.0.0:7400").peerListen("0.0.0.0:7500").advertise("https://ordo.example:7400");
        config.tlsCert(Path.of("cert")).tlsKey(Path.of("key"));
        assertThatThrownBy(config::build).hasMessageContainingAll("--listen", "--admin-token-file");

        config.adminTokenFile(Path.of("token"));
        assertThatThrownBy(config::build).hasMessageContainingAll("--peer-listen", "--tls-ca");

        assertThat(config.tlsCa(Path.of("ca")).build().url()).hasToString("https://ordo.example:7400");
        assertThatThrownBy(config.advertise("http://ordo.example:7400")::build)
                .hasMessageContainingAll("--advertise", "https://");
    }

    @Test
    void anIpv6LoopbackIsLoopback() {
        BrokerConfig built = config.listen("[::1]:7400").build();

        assertThat(built.listen().socketHost()).isEqualTo("::1");
        assertThat(built.url()).hasToString("http://[::1]:7400");
    }

    @Test
    void aBadAddressIsNamedWithItsFlag() {
        assertThatThrownBy(config.peers(List.of("127.0.0.1"))::build).hasMessageContainingAll("--peers", "HOST:PORT");
        assertThatThrownBy(config.listen("127.0.0.1:99999")::build).hasMessageContainingAll("--listen", "99999");
    }
}
