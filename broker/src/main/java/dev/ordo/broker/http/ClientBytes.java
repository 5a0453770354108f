package dev.ordo.broker.http;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.impl.HttpServerConnection;

/** Counts the bytes on the client port, next to the socket: with HTTP's framing, TLS's, and that of streams. */
@ChannelHandler.Sharable
final class ClientBytes extends ChannelDuplexHandler {
    private final Counter received;
    private final Counter sent;

    ClientBytes(MeterRegistry meters) {
        received = counter("received", meters);
        sent = counter("sent", meters);
    }

    void count(HttpConnection connection) {
        ((HttpServerConnection) connection).channelHandlerContext().pipeline().addFirst(this);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof ByteBuf bytes) {
            received.increment(bytes.readableBytes());
        }
        context.fireChannelRead(message);
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof ByteBuf bytes) {
            sent.increment(bytes.readableBytes());
        }
        context.write(message, promise);
    }

    private static Counter counter(String direction, MeterRegistry meters) {
        return Counter.builder("ordo.client.bytes")
                .description("Bytes on the client port, streams included")
                .tag("direction", direction)
                .register(meters);
    }
}
