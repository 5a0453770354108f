package dev.ordo.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.ServerWebSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JDK's WebSocket client stands in for any other implementation: it masks, and it splits messages. */
@Timeout(60)
class FrameSocketTest {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final BlockingQueue<Object> received = new LinkedBlockingQueue<>();
    private java.net.http.WebSocket client;

    @BeforeEach
    void connectToAnEchoServer() {
        int port = vertx.createHttpServer(FrameSocket.configure(new HttpServerOptions()))
                .webSocketHandler(Echo::new)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        client = HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .buildAsync(URI.create("ws://127.0.0.1:" + port), new Collector())
                .join();
    }

    @AfterEach
    void stop() {
        client.abort();
        vertx.close().await();
    }

    /** The sizes put the message on both sides of each step in a WebSocket header's length. */
    @ParameterizedTest
    @ValueSource(ints = {125, 126, 65_535, 65_536, 5_000_000})
    void aMessageThatArrivesInFragmentsComesBackWhole(int messageBytes) throws InterruptedException {
        byte[] batch = new byte[messageBytes - 30];
        new Random(messageBytes).nextBytes(batch);
        Frame frame = new Frame(1, new Message.Append(new LogId(new UUID(1, 2), 0), ByteBuffer.wrap(batch)));
        ByteBuf message = Unpooled.buffer();
        FrameCodec.write(frame, message);

        client.sendBinary(message.nioBuffer(0, 10), false).join();
        client.sendBinary(message.nioBuffer(10, messageBytes - 10), true).join();

        assertThat(received.take()).isEqualTo(frame);
    }

    @Test
    void garbageIsAnsweredWithItsCauseAndAClose() throws InterruptedException {
        client.sendBinary(ByteBuffer.wrap(new byte[] {127, 0, 0, 0, 1}), true).join();

        assertThat(received.take().toString()).contains("INVALID_REQUEST", "malformed frame");
        assertThat(received.take()).isEqualTo("closed with 1002");
    }

    private static final class Echo implements FrameSocket.Listener {
        private final FrameSocket socket;

        Echo(ServerWebSocket webSocket) {
            socket = new FrameSocket(webSocket, this);
        }

        @Override
        public void onFrame(Frame frame) {
            socket.send(frame);
        }

        @Override
        public void onClosed(Throwable cause) {}
    }

    private final class Collector implements java.net.http.WebSocket.Listener {
        private ByteBuf message = Unpooled.buffer();

        @Override
        public CompletableFuture<?> onBinary(java.net.http.WebSocket socket, ByteBuffer data, boolean last) {
            message.writeBytes(data);
            if (last) {
                received.add(FrameCodec.read(message.nioBuffer()));
                message = Unpooled.buffer();
            }
            socket.request(1);
            return null;
        }

        @Override
        public CompletableFuture<?> onClose(java.net.http.WebSocket socket, int status, String reason) {
            received.add("closed with " + status);
            return null;
        }
    }
}
