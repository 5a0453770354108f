package dev.ordo.broker.http.exchange;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.budget.Budgets;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A request's body, gathered into one array that grows only as bytes arrive, and expanded if it came as gzip. */
public final class RequestBody {
    private static final int MAX_SMALL_BYTES = 64 << 10;

    /** A guess at how well text compresses. A length that the gzip declares is not to be trusted with memory. */
    private static final int USUAL_GZIP_RATIO = 4;

    private final int limit;
    private final int expected;
    private final Budget.Lease lease;
    private final Promise<RequestBody> whole = Promise.promise();
    private byte[] array = new byte[0];
    private int length;
    private Runnable cancelTimer = () -> {};

    private RequestBody(int limit, int expected, Budget.Lease lease) {
        this.limit = limit;
        this.expected = expected;
        this.lease = lease;
    }

    /** Call it in the turn in which the request arrived. It throws if the head alone is reason to refuse. */
    public static Future<RequestBody> read(Exchange exchange, int limit) {
        HttpServerRequest request = exchange.request();
        Loop loop = exchange.loop();
        boolean gzipped = isGzipped(request);
        String declared = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        long expected = declared == null ? limit : Long.parseLong(declared);
        if (expected > limit) {
            throw tooLarge("the body", limit);
        }
        if (loop.budgets().httpWrites().isFull()) {
            throw overloaded();
        }
        RequestBody body = new RequestBody(
                limit, (int) expected, exchange.hold(loop.budgets().httpWrites().take(0)));
        body.watch(loop, loop.timeouts().body().toMillis());
        request.handler(body::add);
        request.endHandler(ignored -> body.whole.tryComplete(body));
        request.exceptionHandler(cause -> body.whole.tryFail(
                ProblemException.invalid("the body is cut short or wrongly chunked: " + cause.getMessage())));
        if (request.version() == HttpVersion.HTTP_1_1
                && request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
            request.response().writeContinue();
        }
        Future<RequestBody> received = body.whole.future().andThen(done -> {
            body.cancelTimer.run();
            // The connection keeps the request, and through these handlers the array, until the client is done.
            if (!request.isEnded()) {
                request.handler(null).endHandler(null).exceptionHandler(null);
            }
        });
        return gzipped
                ? received.compose(packed -> loop.compute((long) packed.length * Gzip.MAX_RATIO, packed::expand))
                : received;
    }

    /** As {@link #read}, for a few settings in JSON. */
    public static Future<byte[]> readSmall(Exchange exchange) {
        return read(exchange, MAX_SMALL_BYTES).map(body -> Arrays.copyOf(body.array, body.length));
    }

    /** Holds the body at its start, and may be longer. */
    public byte[] array() {
        return array;
    }

    public int length() {
        return length;
    }

    /** Charges the request with what it has made of the body, in place of the guess made while the body arrived. */
    public void chargeProducts(long bytes) {
        lease.resize(array.length + bytes);
    }

    /** Ends a body that is late, or that is slow while others are being refused for want of memory. */
    private void watch(Loop loop, long millisLeft) {
        long step = Math.min(millisLeft, Budgets.STALL_UNDER_PRESSURE.toMillis());
        cancelTimer = loop.schedule(step, () -> {
            if (step == millisLeft) {
                whole.tryFail(new ProblemException(
                        ErrorCode.TIMEOUT,
                        "the body did not arrive within %s; send it faster, or in smaller requests"
                                .formatted(Units.formatDuration(loop.timeouts().body()))));
            } else if (loop.budgets().httpWrites().isFull()) {
                whole.tryFail(overloaded());
            } else {
                watch(loop, millisLeft - step);
            }
        });
    }

    private void add(Buffer chunk) {
        if (chunk.length() > limit - length) {
            whole.tryFail(tooLarge("the body", limit));
            return;
        }
        // Twice, because a body is about to become a batch as large. Waiting for room instead of refusing could
        // deadlock: every holder might be a body that needs more.
        if (!lease.tryAdd(2L * chunk.length())) {
            whole.tryFail(overloaded());
            return;
        }
        int end = length + chunk.length();
        if (end > array.length) {
            array = Arrays.copyOf(array, Math.max(end, Math.min(2 * end, expected)));
        }
        chunk.getBytes(array, length);
        length = end;
    }

    /** Stops at the first byte over the limit, however much more the gzip holds. */
    private RequestBody expand() {
        int packedBytes = length;
        try (Gzip gzip = new Gzip(array, packedBytes)) {
            lease.resize(array.length);
            array = new byte[0];
            length = 0;
            while (gzip.hasMore()) {
                if (length == array.length) {
                    growTo((int) Math.min(Math.max(2L * length, (long) USUAL_GZIP_RATIO * packedBytes), limit + 1L));
                }
                length += gzip.expand(array, length);
                if (length > limit) {
                    throw tooLarge("the body, once expanded,", limit);
                }
            }
        }
        return this;
    }

    private void growTo(int capacity) {
        if (!lease.tryAdd(2L * (capacity - array.length))) {
            throw overloaded();
        }
        array = Arrays.copyOf(array, capacity);
    }

    /** Throws for a coding that the broker cannot undo. */
    private static boolean isGzipped(HttpServerRequest request) {
        for (String coding : request.headers().getAll(HttpHeaders.TRANSFER_ENCODING)) {
            if (!coding.equalsIgnoreCase("chunked")) {
                throw unsupported(request, "Transfer-Encoding: " + coding);
            }
        }
        List<String> codings = request.headers().getAll(HttpHeaders.CONTENT_ENCODING);
        String coding = codings.isEmpty() ? "" : String.join(", ", codings).toLowerCase(Locale.ROOT);
        return switch (coding) {
            case "", "identity" -> false;
            case "gzip", "x-gzip" -> true;
            default -> throw unsupported(request, "Content-Encoding: " + coding);
        };
    }

    private static ProblemException unsupported(HttpServerRequest request, String header) {
        request.response().putHeader(HttpHeaders.ACCEPT_ENCODING, "gzip");
        return new ProblemException(
                ErrorCode.UNSUPPORTED_MEDIA_TYPE,
                "'" + header + "' is not supported; send the body as it is, or with 'Content-Encoding: gzip'");
    }

    private static ProblemException tooLarge(String what, int limit) {
        return ProblemException.tooLarge(
                "%s is over the limit of %s; send less at a time".formatted(what, Units.formatSize(limit)), limit);
    }

    private static ProblemException overloaded() {
        return new ProblemException(
                ErrorCode.OVERLOADED, "this broker holds as many request bodies as it can; try again shortly");
    }
}
