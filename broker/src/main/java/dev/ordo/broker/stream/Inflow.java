package dev.ordo.broker.stream;

import dev.ordo.broker.budget.Budget;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.function.Consumer;

/**
 * The tap on a stream's socket, and the bytes that have come through it but are not yet a whole message.
 *
 * <p>It stops the channel itself. A paused Vert.x WebSocket goes on reading until it has queued some more messages,
 * however large they are.
 */
final class Inflow extends ChannelInboundHandlerAdapter {
    /** Up to here a message is not charged, so ordinary batches take no lock and are never refused. */
    private static final int FREE_BYTES = 2 << 20;

    /** More than fit the message that a well-behaved client may have under way when the tap closes. */
    private static final int MAX_FRAMES_WHILE_STOPPED = 32_768;

    private final Channel channel;
    private final Budget budget;
    private final Budget.Lease lease;
    private final Consumer<Throwable> abort;
    private long partialBytes;
    private long partialSinceNanos;
    private boolean stopped;
    private int framesWhileStopped;

    Inflow(Channel channel, Budget budget, Consumer<Throwable> abort) {
        this.channel = channel;
        this.budget = budget;
        this.lease = budget.take(0);
        this.abort = abort;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        if (partialBytes <= FREE_BYTES) {
            partialSinceNanos = System.nanoTime();
        }
        partialBytes += bytes instanceof ByteBuf buffer ? buffer.readableBytes() : 0;
        context.fireChannelRead(bytes);
        if (partialBytes > FREE_BYTES) {
            lease.resize(partialBytes);
            // Waiting for room could deadlock, with every holder in the middle of a message. The client tries again.
            if (budget.isFull()) {
                abort.accept(new ProblemException(ErrorCode.OVERLOADED, "too many large messages are under way"));
            }
        }
    }

    void onFrame() {
        if (partialBytes > FREE_BYTES) {
            lease.resize(0);
        }
        partialBytes = 0;
        if (stopped && ++framesWhileStopped > MAX_FRAMES_WHILE_STOPPED) {
            throw new ProblemException(ErrorCode.OVERLOADED, "one message holds too many requests; send smaller ones");
        }
    }

    /** For how long a large message has been trickling in. */
    long trickleNanos(long nowNanos) {
        return partialBytes > FREE_BYTES ? nowNanos - partialSinceNanos : 0;
    }

    void setStopped(boolean stop) {
        if (stop != stopped) {
            stopped = stop;
            framesWhileStopped = 0;
            channel.config().setAutoRead(!stop);
        }
    }

    void close() {
        lease.close();
    }
}
