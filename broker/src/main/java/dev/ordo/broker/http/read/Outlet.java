package dev.ordo.broker.http.read;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.budget.Budgets;
import dev.ordo.broker.http.exchange.Loop;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.impl.HttpServerConnection;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A stream's connection. It takes one write at a time, and sees to it that a client who does not read holds little. */
final class Outlet {
    private static final long FIRST_CHECK_MILLIS = 10;
    private static final long LONGEST_CHECK_MILLIS = 1_000;

    private final HttpServerRequest request;
    private final Loop loop;
    private final Runnable shed;
    private Runnable cancelCheck = () -> {};
    private boolean blocked;

    /** Memory for a write that has to wait for it, asked for or granted. */
    private @Nullable CompletableFuture<Budget.Lease> room;

    /** @param shed frees what the stream holds for later writes */
    Outlet(HttpServerRequest request, Loop loop, Media media, Runnable shed) {
        this.request = request;
        this.loop = loop;
        this.shed = shed;
        putHeaders(request.response(), media);
        request.response().setChunked(true);
        if (request.version() == HttpVersion.HTTP_1_0) {
            // It has no chunks, so only the connection's end can mark the body's, even if the client would keep it.
            request.response().bodyEndHandler(ended -> request.connection().close());
        }
    }

    static void putHeaders(HttpServerResponse response, Media media) {
        response.putHeader(HttpHeaders.CONTENT_TYPE, media.contentType())
                // A proxy that compresses holds bytes back, as does one that buffers.
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache, no-transform")
                .putHeader("x-accel-buffering", "no");
    }

    /** Whether the socket has yet to take the last write. */
    boolean isBlocked() {
        return blocked;
    }

    /** Whether a write may be larger than a portion. */
    boolean hasRoom() {
        return !loop.budgets().unsent().isFull() || (room != null && room.isDone());
    }

    boolean awaitsRoom() {
        return room != null && !room.isDone();
    }

    /** Queues for the memory of one large write, and runs {@code granted} on any thread. */
    void awaitRoom(int bytes, Runnable granted) {
        room = loop.budgets().unsent().whenRoom(bytes);
        room.thenRun(granted);
    }

    /** Gives back the memory that was granted, or leaves the queue for it. */
    void releaseRoom() {
        if (room != null && !room.cancel(false)) {
            room.thenAccept(Budget.Lease::close);
        }
        room = null;
    }

    /** Says whether the socket took it all at once. If not, {@code drained} is run when it has. */
    boolean write(Buffer bytes, Runnable drained) {
        Future<Void> written = request.response().write(bytes);
        if (written.succeeded()) {
            return true;
        }
        blocked = true;
        Budget.Lease lease = loop.budgets().unsent().take(bytes.length());
        check(0, FIRST_CHECK_MILLIS);
        written.onComplete(done -> {
            blocked = false;
            cancelCheck.run();
            lease.close();
            if (done.succeeded()) {
                drained.run();
            }
        });
        return false;
    }

    /** Closes the connection so that the body does not look complete, without waiting for the client to read. */
    void abort() {
        ChannelHandlerContext wire = ((HttpServerConnection) request.connection()).channelHandlerContext();
        if (request.version() == HttpVersion.HTTP_1_0 && wire.channel().isActive()) {
            // With no last chunk to leave out, only a reset tells it from an end.
            wire.channel().config().setOption(ChannelOption.SO_LINGER, 0);
        }
        wire.flush().close();
    }

    private void check(long blockedMillis, long pause) {
        cancelCheck = loop.schedule(pause, () -> {
            boolean stalled = blockedMillis + pause >= Budgets.STALL_UNDER_PRESSURE.toMillis();
            if (stalled || loop.budgets().reads().isHalfFull()) {
                shed.run();
            }
            if (stalled && loop.budgets().unsent().isFull()) {
                abort();
            } else {
                check(blockedMillis + pause, Math.min(2 * pause, LONGEST_CHECK_MILLIS));
            }
        });
    }
}
