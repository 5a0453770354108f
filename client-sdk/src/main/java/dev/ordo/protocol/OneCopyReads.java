package dev.ordo.protocol;

import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket08FrameDecoder;

/**
 * Has a client copy each WebSocket message once, from the socket's buffers into the array that its records stay in. By
 * default the decoder joins those buffers, copies the message out, and Vert.x copies that off the pool.
 *
 * <p>Not for a broker: a sender that trickles would make it hold a buffer for every byte.
 */
final class OneCopyReads extends AbstractByteBufAllocator {
    private static final OneCopyReads ALLOCATOR = new OneCopyReads();

    private OneCopyReads() {
        super(false); // The decoder asks for no kind of buffer, while the socket asks for a direct one.
    }

    static void install(Channel channel) {
        channel.config().setAllocator(ALLOCATOR);
        channel.pipeline().get(WebSocket08FrameDecoder.class).setCumulator(ByteToMessageDecoder.COMPOSITE_CUMULATOR);
    }

    @Override
    protected ByteBuf newHeapBuffer(int initialCapacity, int maxCapacity) {
        return Unpooled.buffer(initialCapacity, maxCapacity);
    }

    @Override
    protected ByteBuf newDirectBuffer(int initialCapacity, int maxCapacity) {
        return PooledByteBufAllocator.DEFAULT.directBuffer(initialCapacity, maxCapacity);
    }

    @Override
    public boolean isDirectBufferPooled() {
        return true;
    }
}
