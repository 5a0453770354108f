package dev.ordo.raft.peer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.ReferenceCountUtil;
import java.security.cert.CertificateException;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Stands in front of a {@link Wire}, and lets no byte through until the other end has shown a peer's certificate. An
 * answering gate first tells TLS from plain frames by one byte, so that a broker with the wrong one hears why.
 */
final class Gate extends ChannelInboundHandlerAdapter {
    private static final byte TLS_HANDSHAKE = 0x16;
    /** The top byte of a greeting's length. */
    private static final byte PLAIN_FRAME = 0;

    private enum State {
        AWAITING_FIRST_BYTE,
        SHAKING_HANDS,
        OPEN,
        SHUT
    }

    private final Wire wire;
    private final @Nullable PeerTls tls;
    private final Runnable opened;
    private final Consumer<String> barred;
    private State state = State.AWAITING_FIRST_BYTE;
    private @Nullable SslHandler ssl;

    private Gate(Wire wire, @Nullable PeerTls tls, Runnable opened, Consumer<String> barred) {
        this.wire = wire;
        this.tls = tls;
        this.opened = opened;
        this.barred = barred;
        wire.pipeline().addFirst(this);
    }

    /** @param barred hears what the other end does or has, if that is why the connection ends */
    static void calling(Wire wire, @Nullable PeerTls tls, Runnable opened, Consumer<String> barred) {
        if (tls == null) {
            opened.run();
        } else {
            new Gate(wire, tls, opened, barred).shakeHands(tls.newHandler(true));
        }
    }

    static void answering(Wire wire, @Nullable PeerTls tls, Consumer<String> barred) {
        new Gate(wire, tls, () -> {}, barred);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (state == State.OPEN) {
            context.fireChannelRead(message);
        } else if (state == State.AWAITING_FIRST_BYTE && message instanceof ByteBuf bytes && bytes.isReadable()) {
            sort(context, bytes);
        } else {
            ReferenceCountUtil.release(message);
        }
    }

    private void sort(ChannelHandlerContext context, ByteBuf bytes) {
        byte first = bytes.getByte(bytes.readerIndex());
        if (tls == null && first == PLAIN_FRAME) {
            context.fireChannelRead(bytes).pipeline().remove(this);
        } else if (tls != null && first == TLS_HANDSHAKE) {
            shakeHands(tls.newHandler(false));
            context.pipeline().fireChannelRead(bytes);
        } else {
            bytes.release();
            switch (first) {
                case PLAIN_FRAME -> refuse(TlsTrouble.NO_TLS, TlsTrouble.NEEDS_TLS);
                case TLS_HANDSHAKE -> refuse(TlsTrouble.NEEDS_TLS, TlsTrouble.NO_TLS);
                default -> shut(null);
            }
        }
    }

    private void shakeHands(SslHandler handler) {
        state = State.SHAKING_HANDS;
        ssl = handler;
        wire.pipeline().addFirst(handler);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (!(event instanceof SslHandshakeCompletionEvent handshake) || tls == null || ssl == null) {
            context.fireUserEventTriggered(event);
        } else if (!handshake.isSuccess()) {
            exceptionCaught(context, handshake.cause());
        } else if (state == State.SHAKING_HANDS) {
            try {
                tls.checkPeer(ssl.engine().getSession());
                state = State.OPEN;
                opened.run();
            } catch (CertificateException | SSLException e) {
                refuse(
                        "has the wrong certificate: it " + e.getMessage(),
                        "refuses this broker's certificate: it " + e.getMessage());
            }
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // In TLS 1.3 a caller's handshake is over before its certificate is judged. Later failures are the network's.
        if (ssl == null || wire.isGreeted()) {
            context.fireExceptionCaught(cause);
        } else if (state != State.SHUT) {
            shut(TlsTrouble.explain(cause, ssl.engine().getSession()));
        }
    }

    private void refuse(String reason, String notice) {
        state = State.SHUT;
        barred.accept(reason);
        wire.send(Connection.NOTICE, Payload.of(notice.getBytes(US_ASCII)));
        wire.close();
    }

    private void shut(@Nullable String reason) {
        state = State.SHUT;
        if (reason != null) {
            barred.accept(reason);
        }
        // Not at once: the handler may still have an alert to send, which tells the other end why.
        wire.pipeline().channel().eventLoop().execute(wire::abort);
    }
}
