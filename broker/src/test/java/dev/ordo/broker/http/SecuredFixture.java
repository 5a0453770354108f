package dev.ordo.broker.http;

import dev.ordo.broker.security.AdminToken;
import dev.ordo.broker.security.Gate;
import dev.ordo.protocol.Frame;
import dev.ordo.protocol.FrameSocket;
import dev.ordo.protocol.Message;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketConnectOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A front end that asks for tokens, with a clock that the test sets. */
abstract class SecuredFixture extends FrontEndFixture {
    static final String ADMIN = "the-token-in-the-admin-file";

    volatile AdminToken adminToken = new AdminToken(ADMIN);
    final AtomicLong nowMillis = new AtomicLong(1_000_000);

    private final List<WebSocketClient> clients = new ArrayList<>();

    /** A stream that was opened with a token. */
    final class Stream implements FrameSocket.Listener {
        final CompletableFuture<Void> closed = new CompletableFuture<>();

        private final BlockingQueue<Message> replies = new LinkedBlockingQueue<>();
        private final FrameSocket socket;
        private int lastId;

        Stream(String token) {
            WebSocketClient client = vertx.createWebSocketClient();
            clients.add(client);
            WebSocketConnectOptions options = new WebSocketConnectOptions()
                    .setHost("127.0.0.1")
                    .setPort(port())
                    .setURI(FrameSocket.PATH)
                    .putHeader("Authorization", "Bearer " + token);
            CompletableFuture<FrameSocket> opened = new CompletableFuture<>();
            vertx.runOnContext(ignored -> client.connect(options)
                    .onComplete(open -> opened.complete(new FrameSocket(open, this)), opened::completeExceptionally));
            socket = opened.join();
        }

        void send(Message message) {
            socket.send(new Frame(++lastId, message));
        }

        Message next() throws InterruptedException {
            return replies.poll(30, TimeUnit.SECONDS);
        }

        @Override
        public void onFrame(Frame frame) {
            if (frame.message() instanceof Message.Reply) {
                replies.add(frame.message());
            }
        }

        @Override
        public void onClosed(Throwable cause) {
            closed.complete(null);
        }
    }

    @BeforeEach
    void closeTheGate() {
        gate = new Gate(() -> adminToken, tokens, () -> Instant.ofEpochMilli(nowMillis.get()));
    }

    @AfterEach
    void closeStreams() {
        clients.forEach(client -> client.close().await());
    }

    static String bearer(String token) {
        return "Authorization: Bearer " + token;
    }
}
