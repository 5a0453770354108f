package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.ops.terminal.Wiring;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** Runs the client verbs against a broker, all in this process. Input and output are bytes, one to a character. */
final class Shell implements AutoCloseable {
    record Ending(int code, String out, String err) {
        void isError(int expectedCode, String... words) {
            assertThat(err.lines())
                    .singleElement()
                    .asString()
                    .startsWith("ordo: ")
                    .contains(words);
            assertThat(err).doesNotContain("Exception");
            assertThat(code).as(err).isEqualTo(expectedCode);
            assertThat(out).isEmpty();
        }

        Ending succeeds() {
            assertThat(code).as(err).isZero();
            return this;
        }
    }

    private final Broker broker;
    private final URI url;

    Shell(Path home) {
        Layout layout = Layout.onFreePorts(home, 1);
        broker = Broker.start(BrokerConfig.builder(layout.directory(1))
                .listen(layout.address(1))
                .peerListen(layout.peerAddress(1))
                .journalBytes(64 << 20)
                .build());
        broker.ready().join();
        url = broker.url();
    }

    URI url() {
        return url;
    }

    /** A new global topic. */
    String topic() {
        String topic = "t" + UUID.randomUUID();
        output("topic create " + topic);
        return topic;
    }

    String topicWith(String options, String input) {
        String topic = topic();
        run("produce " + topic + " " + options, input).succeeds();
        return topic;
    }

    String output(String command) {
        return run(command, "").succeeds().out();
    }

    Ending run(String command, String input) {
        return run(command, input, Wiring.UNKNOWN);
    }

    Ending run(String command, String input, Wiring wiring) {
        return run(
                new ByteArrayInputStream(input.getBytes(ISO_8859_1)),
                wiring,
                command.strip().split(" +", -1));
    }

    Ending run(InputStream in, Wiring wiring, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Map<String, String> environment = Map.of("ORDO_URL", url.toString());
        int code = Main.run(new Terminal(in, out, new PrintStream(err, true, UTF_8), environment, wiring), arguments);
        return new Ending(code, out.toString(ISO_8859_1), err.toString(UTF_8));
    }

    @Override
    public void close() {
        broker.close();
    }
}
