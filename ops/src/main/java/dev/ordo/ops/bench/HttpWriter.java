package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Posts records as JSON, each request on whichever connection is free. */
final class HttpWriter implements Service.Writer {
    private final HttpBrokers http;
    private final String path;
    private final int recordsPerRequest;
    private final BlockingQueue<Integer> freeConnections;

    /** The latest requests, oldest first: too few to hold a key twice, so that each key keeps its order. */
    private final Queue<CompletableFuture<?>> recent = new ArrayDeque<>();

    private Buffer body = Buffer.buffer();
    private List<Consumer<@Nullable Throwable>> callbacks = new ArrayList<>();
    private int records;

    /** Each connection is the number of a caller of {@link HttpBrokers}, which decides its broker. */
    HttpWriter(HttpBrokers http, String topic, int recordsPerRequest, List<Integer> connections) {
        this.http = http;
        this.recordsPerRequest = recordsPerRequest;
        path = HttpBrokers.records(topic);
        freeConnections = new LinkedBlockingQueue<>(connections);
    }

    @Override
    public void send(byte[] key, byte[] value) {
        JsonRecords.add(body, key, value);
        if (++records == recordsPerRequest) {
            post(Payloads.KEYS / recordsPerRequest - 1);
        }
    }

    @Override
    public void send(byte[] key, byte[] value, Consumer<@Nullable Throwable> answered) {
        callbacks.add(answered);
        send(key, value);
    }

    @Override
    public void sendAndWait(byte[] key, byte[] value) {
        send(key, value);
        flush();
    }

    @Override
    public void flush() {
        post(0);
    }

    @Override
    public void close() {}

    /** Posts what has been gathered, and waits for all requests but the latest {@code mayRemain}. */
    private void post(int mayRemain) {
        try {
            if (records > 0) {
                recent.add(postOn(freeConnections.take()));
            }
            while (recent.size() > mayRemain) {
                recent.remove().get();
            }
        } catch (ExecutionException e) {
            throw Terminal.explain(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("interrupted");
        }
    }

    private CompletableFuture<?> postOn(int connection) {
        Buffer json = JsonRecords.finish(body);
        List<Consumer<@Nullable Throwable>> waiting = callbacks;
        body = Buffer.buffer(json.length());
        callbacks = new ArrayList<>();
        records = 0;

        CompletableFuture<Void> answered = new CompletableFuture<>();
        http.execute(() -> http.post(connection, path, json).onComplete(answer -> {
            freeConnections.add(connection);
            waiting.forEach(callback -> callback.accept(answer.cause()));
            if (answer.succeeded()) {
                answered.complete(null);
            } else {
                answered.completeExceptionally(answer.cause());
            }
        }));
        return answered;
    }
}
