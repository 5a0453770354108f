package dev.ordo.broker;

import dev.ordo.protocol.Frame;
import dev.ordo.protocol.FrameCodec;
import dev.ordo.protocol.FrameSocket;
import dev.ordo.protocol.Message;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The stream protocol with no SDK in between, so that a test decides what is sent again and when. */
final class StreamClient implements WebSocket.Listener, AutoCloseable {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final Map<Integer, CompletableFuture<Message>> replies = new ConcurrentHashMap<>();
    private final ByteBuf partial = Unpooled.buffer();
    private final WebSocket socket;
    private int lastId;

    StreamClient(String url) {
        socket = HTTP.newWebSocketBuilder()
                .buildAsync(URI.create(url.replaceFirst("^http", "ws") + FrameSocket.PATH), this)
                .join();
    }

    /** One attempt. */
    Message ask(Message request) {
        CompletableFuture<Message> reply = new CompletableFuture<>();
        replies.put(++lastId, reply);
        ByteBuf out = Unpooled.buffer();
        FrameCodec.write(new Frame(lastId, request), out);
        socket.sendBinary(out.nioBuffer(), true).join();
        return reply.orTimeout(30, TimeUnit.SECONDS).join();
    }

    @Override
    public CompletionStage<?> onBinary(WebSocket from, ByteBuffer data, boolean last) {
        partial.writeBytes(data);
        if (last) {
            for (ByteBuffer frames = ByteBuffer.wrap(ByteBufUtil.getBytes(partial)); frames.hasRemaining(); ) {
                Frame frame = FrameCodec.read(frames);
                if (frame.id() != 0) {
                    replies.remove(frame.id()).complete(frame.message());
                }
            }
            partial.clear();
        }
        from.request(1);
        return null;
    }

    @Override
    public void close() {
        socket.abort();
    }
}
