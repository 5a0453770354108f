package dev.ordo.raft.peer;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.vertx.core.internal.net.NetSocketInternal;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** What anyone who reaches the peer port can send. */
class PeerFuzzTest {
    static Stream<byte[]> peerGreeting() {
        UUID id = new UUID(1, 2);
        ClusterIdentity cluster = ClusterIdentity.foundedBy(new TreeMap<>(Map.of(1, id, 2, id)));
        Verdict verdict = Verdict.of(Verdict.Standing.MEMBER);
        Address address = new Address("a", 1);
        return Stream.of(new Greeting(
                        Versions.of("1.0"),
                        2,
                        new Life(id, 1, 3, 4),
                        List.of(5L),
                        List.of("a:1", "b:2"),
                        address,
                        Map.of(1, new Contact(address, 1, 2)),
                        cluster,
                        verdict)
                .encode());
    }

    @MethodSource
    @FuzzTest
    void peerGreeting(byte[] input) {
        Greeting greeting;
        try {
            greeting = Greeting.decode(input);
        } catch (IllegalArgumentException refused) {
            return;
        }
        assertThat(Greeting.decode(greeting.encode())).isEqualTo(greeting);
    }

    static Stream<byte[]> peerFrames() {
        return Stream.of(HexFormat.of().parseHex("00000006" + "000000017b7d" + "00000000" + "00000004" + "00000002"));
    }

    /** The same frames must arrive, and the connection must meet the same end, however TCP cuts the bytes. */
    @MethodSource
    @FuzzTest
    void peerFrames(byte[] input) {
        assertThat(receive(input, 3)).isEqualTo(receive(input, input.length));
    }

    private static List<String> receive(byte[] input, int step) {
        EmbeddedChannel channel = new EmbeddedChannel();
        channel.freezeTime();
        channel.pipeline().addLast("handler", new ChannelInboundHandlerAdapter());
        NetSocketInternal socket = (NetSocketInternal) Proxy.newProxyInstance(
                NetSocketInternal.class.getClassLoader(),
                new Class<?>[] {NetSocketInternal.class},
                (self, method, arguments) -> channel.pipeline().context("handler"));
        List<String> events = new ArrayList<>();
        new Wire(socket, new PeerTraffic()).open((int id, ByteBuf body) -> events.add(id + ":" + body.readableBytes()));
        for (int at = 0; at < input.length && channel.isActive(); at += step) {
            channel.writeInbound(Unpooled.copiedBuffer(input, at, Math.min(step, input.length - at)));
        }
        events.add(channel.isActive() ? "open" : "closed");
        channel.finishAndReleaseAll();
        return events;
    }
}
