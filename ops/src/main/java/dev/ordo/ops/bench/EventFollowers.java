package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import io.vertx.core.parsetools.RecordParser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Many readers of one log by server-sent events, each on a connection of its own. Their records are checked on the
 * event loop, as they arrive: a hand-off for each would be much of the time that is measured.
 */
final class EventFollowers implements Service.Follower {
    private static final byte[] DATA = "data:".getBytes(StandardCharsets.US_ASCII);

    private final HttpBrokers http;
    private final String path;
    private final int readers;
    private final JsonRecords json;

    /** Only ever fails. */
    private final CompletableFuture<Void> trouble = new CompletableFuture<>();

    private boolean started;

    /** @param http is theirs alone, and closed with them: a writer on the same loop would wait for all of their reading */
    EventFollowers(HttpBrokers http, String topic, Workload workload, int readers) {
        this.http = http;
        this.readers = readers;
        path = HttpBrokers.records(topic);
        json = new JsonRecords(workload.valueBytes());
    }

    /** The first call's sink gets all records. */
    @Override
    public void poll(Duration timeout, Service.Sink sink) throws InterruptedException {
        if (!started) {
            started = true;
            http.execute(() -> open(0, sink));
        }
        try {
            trouble.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw Terminal.explain(e);
        } catch (TimeoutException expected) {
            // All is well.
        }
    }

    @Override
    public void close() {
        trouble.cancel(false);
        http.close();
    }

    /** One after another, so as not to overflow a listening socket's queue. */
    private void open(int reader, Service.Sink sink) {
        if (reader == readers || trouble.isDone()) {
            return;
        }
        http.get(reader, path, "text/event-stream")
                .onFailure(trouble::completeExceptionally)
                .onSuccess(stream -> {
                    stream.handler(RecordParser.newDelimited("\n", line -> read(line.getBytes(), reader, sink)))
                            .exceptionHandler(trouble::completeExceptionally)
                            .endHandler(end -> trouble.completeExceptionally(new Failure("a broker ended a stream")));
                    open(reader + 1, sink);
                });
    }

    private void read(byte[] line, int reader, Service.Sink sink) {
        try {
            if (line.length > DATA.length && Arrays.equals(line, 0, DATA.length, DATA, 0, DATA.length)) {
                json.readPage(Arrays.copyOfRange(line, DATA.length, line.length), reader, sink);
            }
        } catch (IOException | RuntimeException e) {
            trouble.completeExceptionally(e);
        }
    }
}
