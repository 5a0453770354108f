package dev.ordo.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.websocketx.WebSocket08FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrameEncoder;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketBase;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketFrame;
import io.vertx.core.internal.buffer.BufferInternal;
import io.vertx.core.internal.http.WebSocketInternal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Either end of a stream: frames over a WebSocket. Frames that are sent within one turn of the event loop share a
 * WebSocket message, and so a system call.
 *
 * <p>A payload is copied once each way. Vert.x's message API would copy it twice more on the way in and once more on the
 * way out, so this class reads WebSocket frames and writes below Vert.x. The WebSocket's own {@code writeQueueFull}
 * therefore knows nothing: use {@link #backlogBytes}.
 */
public final class FrameSocket {
    public static final String PATH = "/v1/stream";

    /** Frames share a message up to this size. Any slice of a message keeps all of it in its receiver's heap. */
    private static final int SHARED_MESSAGE_BYTES = 256 << 10;

    private static final int MAX_MESSAGE_TO_BROKER = Limits.MAX_BATCH_BYTES + (1 << 20);
    private static final int MAX_MESSAGE_TO_CLIENT = 64 << 20;
    private static final int MAX_WEBSOCKET_HEADER_BYTES = 14;
    private static final int FINAL_BINARY_FRAME = 0x82;
    private static final short PROTOCOL_ERROR = 1002;

    /** Is called on the socket's event loop. */
    public interface Listener {
        void onFrame(Frame frame);

        /** The last call. The cause is null after an orderly close. */
        void onClosed(@Nullable Throwable cause);

        /** A message has gone to the network, so {@link #backlogBytes} has shrunk. */
        default void onWritten() {}
    }

    private final WebSocketBase socket;
    private final ChannelHandlerContext wire;
    private final boolean client;
    private final Queue<Frame> outbox = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean flushScheduled = new AtomicBoolean();
    private final AtomicLong backlogBytes = new AtomicLong();
    private final Listener listener;
    private volatile boolean closed;

    // Owned by the event loop.
    private @Nullable Buffer fragments;
    private boolean finished;
    private long reads;
    private long writes;

    /** Takes over the WebSocket's handlers. Call it on the socket's event loop, in the turn in which the socket opened. */
    public FrameSocket(WebSocketBase socket, Listener listener) {
        this.socket = socket;
        this.listener = listener;
        this.client = !(socket instanceof ServerWebSocket);
        this.wire =
                ((WebSocketInternal) socket).channelHandlerContext().pipeline().context(WebSocketFrameEncoder.class);
        // Netty's default allocator gets and zeroes fresh memory for most messages of a batch's size.
        wire.channel().config().setAllocator(PooledByteBufAllocator.DEFAULT);
        if (client) {
            OneCopyReads.install(wire.channel());
        } else {
            // Or a busy stream's buffer would outgrow the pool, and come from fresh memory each time.
            wire.pipeline().get(WebSocket08FrameDecoder.class).setDiscardAfterReads(1);
        }
        wire.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object bytes) {
                reads++;
                context.fireChannelRead(bytes);
            }
        });
        socket.frameHandler(this::receive);
        socket.exceptionHandler(this::abort);
        socket.closeHandler(ignored -> finish(null));
    }

    /** Sets what a server needs for streams. Compression would hold a link to a fraction of its speed. */
    public static HttpServerOptions configure(HttpServerOptions options) {
        return options.setMaxWebSocketFrameSize(MAX_MESSAGE_TO_BROKER)
                .setMaxWebSocketMessageSize(MAX_MESSAGE_TO_BROKER)
                .setPerFrameWebSocketCompressionSupported(false)
                .setPerMessageWebSocketCompressionSupported(false);
    }

    public static WebSocketClientOptions clientOptions() {
        return new WebSocketClientOptions()
                .setMaxFrameSize(MAX_MESSAGE_TO_CLIENT)
                .setMaxMessageSize(MAX_MESSAGE_TO_CLIENT);
    }

    /** Queues a frame, from any thread. Its buffers are read later, on the event loop. A closed socket drops it. */
    public void send(Frame frame) {
        if (closed) {
            return;
        }
        backlogBytes.addAndGet(FrameCodec.sizeHint(frame.message()));
        outbox.add(frame);
        if (flushScheduled.compareAndSet(false, true)) {
            wire.executor().execute(this::flush);
        }
    }

    /** About how many bytes were sent and have not yet gone to the network. */
    public long backlogBytes() {
        return backlogBytes.get();
    }

    /** Grows whenever bytes arrive, even in the middle of a long message. For the event loop. */
    public long reads() {
        return reads;
    }

    /** Grows whenever a message is written. For the event loop. */
    public long writes() {
        return writes;
    }

    /** Stops reading, after the frames of the current message. */
    public void pause() {
        socket.pause();
    }

    public void resume() {
        socket.resume();
    }

    /** Writes what is queued and then closes, from any thread. */
    public void close() {
        wire.executor().execute(() -> {
            flush();
            closed = true;
            socket.close();
        });
    }

    /** Drops the connection without waiting for the other end. For the event loop. */
    public void abort(Throwable cause) {
        finish(cause);
        wire.close();
    }

    private void finish(@Nullable Throwable cause) {
        closed = true;
        if (!finished) {
            finished = true;
            outbox.clear();
            listener.onClosed(cause);
        }
    }

    private void receive(WebSocketFrame part) {
        try {
            if (part.isText()) {
                throw ProblemException.invalid("a stream carries binary messages, not text");
            }
            Buffer message = part.isBinary() || part.isContinuation() ? assemble(part) : null;
            if (message != null) {
                ByteBuffer frames = ((BufferInternal) message).getByteBuf().nioBuffer();
                while (frames.hasRemaining() && !closed) {
                    listener.onFrame(FrameCodec.read(frames));
                }
            }
        } catch (ProblemException e) {
            // Nothing after a malformed frame can be trusted, so say why and hang up.
            if (!client) {
                send(new Frame(0, new Message.Failed(e.problem())));
            }
            flush();
            socket.close(PROTOCOL_ERROR, e.problem().code().jsonName());
            finish(e);
        }
    }

    /** Returns the message that this part completes. Neither end splits a message, but a proxy between them may. */
    private @Nullable Buffer assemble(WebSocketFrame part) {
        if (fragments == null && part.isFinal()) {
            return part.binaryData();
        }
        Buffer message = fragments == null ? Buffer.buffer() : fragments;
        int limit = client ? MAX_MESSAGE_TO_CLIENT : MAX_MESSAGE_TO_BROKER;
        if (part.binaryData().length() > limit - message.length()) {
            throw ProblemException.tooLarge("a stream message holds at most " + Units.formatSize(limit), limit);
        }
        message.appendBuffer(part.binaryData());
        fragments = part.isFinal() ? null : message;
        return part.isFinal() ? message : null;
    }

    private void flush() {
        flushScheduled.set(false);
        List<Frame> frames = new ArrayList<>();
        int bytes = 0;
        for (Frame frame = outbox.poll(); frame != null && !closed; frame = outbox.poll()) {
            int size = FrameCodec.sizeHint(frame.message());
            if (!frames.isEmpty() && bytes + size > SHARED_MESSAGE_BYTES) {
                write(frames, bytes);
                frames.clear();
                bytes = 0;
            }
            frames.add(frame);
            bytes += size;
        }
        if (!frames.isEmpty()) {
            write(frames, bytes);
            wire.flush();
        }
    }

    private void write(List<Frame> frames, int sizeHint) {
        ByteBuf message = wire.alloc().directBuffer(MAX_WEBSOCKET_HEADER_BYTES + sizeHint);
        message.writerIndex(MAX_WEBSOCKET_HEADER_BYTES);
        for (Frame frame : frames) {
            FrameCodec.write(frame, message);
        }
        prependWebSocketHeader(message);
        writes++;
        wire.write(message).addListener(written -> {
            backlogBytes.addAndGet(-sizeHint);
            if (!written.isSuccess()) {
                abort(written.cause());
            } else if (!closed) {
                listener.onWritten();
            }
        });
    }

    /**
     * A client must mask what it sends, which guards proxies against bytes chosen by a web page. This client runs no web
     * page, so its mask is zero: any proxy accepts that, and it spares each end a pass over the payload.
     */
    private void prependWebSocketHeader(ByteBuf message) {
        int end = message.writerIndex();
        int length = end - MAX_WEBSOCKET_HEADER_BYTES;
        int lengthBytes = length < 126 ? 0 : length <= 0xffff ? 2 : 8;
        int start = MAX_WEBSOCKET_HEADER_BYTES - 2 - lengthBytes - (client ? Integer.BYTES : 0);
        int masked = client ? 0x80 : 0;
        message.setIndex(start, start).writeByte(FINAL_BINARY_FRAME);
        switch (lengthBytes) {
            case 0 -> message.writeByte(masked | length);
            case 2 -> message.writeByte(masked | 126).writeShort(length);
            default -> message.writeByte(masked | 127).writeLong(length);
        }
        if (client) {
            message.writeInt(0);
        }
        message.writerIndex(end);
    }
}
