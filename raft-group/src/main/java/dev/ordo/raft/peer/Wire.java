package dev.ordo.raft.peer;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.util.concurrent.ScheduledFuture;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Frames on one TCP connection: a length, an id and a body. Frames that are ready together share a write. Each side sends
 * an empty frame when it has nothing else, and closes a connection that stays silent: that is how a paused or cut-off
 * broker is noticed.
 */
final class Wire extends ByteToMessageDecoder {
    /** Runs on the connection's event loop. */
    interface Receiver {
        void received(int id, ByteBuf body);

        /** Called a few times a second. */
        default void tick() {}

        default void closed() {}
    }

    private record Frame(int id, Payload payload) {}

    private static final Logger LOG = LoggerFactory.getLogger(Wire.class);
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    /** Silence is counted in our own ticks, so that a pause of this process does not condemn its peers. */
    private static final int SILENT_TICKS = 6;

    private static final int MAX_GREETING_BYTES = 64 << 10;
    private static final int MAX_FRAME_BYTES = 64 << 20;
    private static final int WRITE_BYTES = 256 << 10;

    private final Channel channel;
    private final PeerTraffic traffic;
    private final Queue<Frame> outbox = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean flushScheduled = new AtomicBoolean();
    private Receiver receiver = (id, body) -> {};
    private @Nullable ScheduledFuture<?> ticker;
    private boolean greeted;
    private boolean wrote;
    private int silentTicks;

    Wire(NetSocket socket, PeerTraffic traffic) {
        this.traffic = traffic;
        channel = ((NetSocketInternal) socket).channelHandlerContext().channel();
        // Netty's default allocator gets and zeroes fresh memory for most buffers of this size.
        channel.config()
                .setAllocator(PooledByteBufAllocator.DEFAULT)
                .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(2 << 10, 16 << 10, 256 << 10))
                .setWriteBufferWaterMark(new WriteBufferWaterMark(1 << 20, 2 << 20));
        // Or a busy link's buffer would outgrow the pool, and come from fresh memory each time.
        setDiscardAfterReads(1);
    }

    /** Starts reading. Call it on the connection's event loop. */
    void open(Receiver receiver) {
        this.receiver = receiver;
        channel.pipeline().addBefore("handler", "ordo-peer", this);
        scheduleTick();
    }

    ChannelPipeline pipeline() {
        return channel.pipeline();
    }

    /** Whether a frame has arrived. */
    boolean isGreeted() {
        return greeted;
    }

    /** Queues a frame, from any thread. */
    void send(int id, Payload payload) {
        outbox.add(new Frame(id, payload));
        if (flushScheduled.compareAndSet(false, true)) {
            try {
                channel.eventLoop().execute(this::flush);
            } catch (RejectedExecutionException stopped) {
                dropQueued();
            }
        }
    }

    /** Closes the connection once what is queued has been offered to the socket. */
    void close() {
        flush();
        channel.close();
    }

    /** Closes the connection at once, from any thread. */
    void abort() {
        // Past the handlers of Vert.x and TLS, which would first wait for a socket that may never drain.
        ChannelHandlerContext first = channel.pipeline().firstContext();
        if (first != null) {
            first.close();
        }
    }

    private void flush() {
        flushScheduled.set(false);
        if (!channel.isActive()) {
            dropQueued();
        }
        while (!outbox.isEmpty() && channel.isWritable()) {
            ByteBuf out = channel.alloc().directBuffer();
            int frames = 0;
            for (Frame frame; out.writerIndex() < WRITE_BYTES && (frame = outbox.poll()) != null; frames++) {
                int start = out.writerIndex();
                frame.payload().writeTo(out.writeInt(0).writeInt(frame.id()));
                out.setInt(start, out.writerIndex() - start - Integer.BYTES);
            }
            wrote = true;
            traffic.sent(frames, out.readableBytes());
            channel.writeAndFlush(out, channel.voidPromise());
        }
    }

    private void dropQueued() {
        for (Frame frame; (frame = outbox.poll()) != null; ) {
            frame.payload().dropped();
        }
    }

    /** All wires tick at the same instants, which wakes an idle event loop once and not for each. */
    private void scheduleTick() {
        long late = Math.floorMod(System.nanoTime() + TICK_NANOS / 2, TICK_NANOS) - TICK_NANOS / 2;
        ticker = channel.eventLoop().schedule(this::tick, TICK_NANOS - late, TimeUnit.NANOSECONDS);
    }

    private void tick() {
        if (++silentTicks > SILENT_TICKS) {
            abort();
            return;
        }
        scheduleTick();
        if (!wrote && greeted && channel.isWritable()) {
            channel.writeAndFlush(channel.alloc().directBuffer(Integer.BYTES).writeInt(0), channel.voidPromise());
        }
        wrote = false;
        receiver.tick();
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
        if (greeted) {
            // Until then nothing counts as a sign of life, or a stranger could hold the connection by trickling.
            silentTicks = 0;
        }
        while (in.readableBytes() >= Integer.BYTES && channel.isActive()) {
            int length = in.getInt(in.readerIndex());
            if (length < 0 || length > (greeted ? MAX_FRAME_BYTES : MAX_GREETING_BYTES)) {
                in.skipBytes(in.readableBytes());
                throw new CorruptedFrameException("not Ordo's peer protocol");
            }
            if (in.readableBytes() - Integer.BYTES < length) {
                return;
            }
            ByteBuf frame = in.skipBytes(Integer.BYTES).readSlice(length);
            if (frame.isReadable()) {
                greeted = true;
                traffic.received(Integer.BYTES + length);
                receiver.received(frame.readInt(), frame);
            }
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            // As a task of its own: this event can fire inside a write of flush().
            channel.eventLoop().execute(this::flush);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing the peer connection with {}", channel.remoteAddress(), cause);
        abort();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        if (ticker != null) {
            ticker.cancel(false);
        }
        dropQueued();
        receiver.closed();
        super.channelInactive(context);
    }
}
