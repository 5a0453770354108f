package dev.ordo.raft.peer;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class WireTest {
    @Test
    @Tag("long")
    void aSilentPeerIsDroppedThoughWhatWasSentToItNeverDrains() throws IOException {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        Wire.Receiver receiver = new Wire.Receiver() {
            @Override
            public void received(int id, ByteBuf body) {}

            @Override
            public void closed() {
                closed.complete(null);
            }
        };
        Vertx vertx = Vertx.vertx();
        NetClient client = vertx.createNetClient();
        try (ServerSocket paused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            client.connect(paused.getLocalPort(), paused.getInetAddress().getHostAddress())
                    .onSuccess(socket -> {
                        Wire wire = new Wire(socket, new PeerTraffic());
                        wire.open(receiver);
                        wire.send(0, out -> out.writeZero(32 << 20));
                    });

            assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
        } finally {
            client.close().await();
            vertx.close().await();
        }
    }
}
