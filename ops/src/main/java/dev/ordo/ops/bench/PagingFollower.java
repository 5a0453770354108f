package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Terminal;
import io.vertx.core.AsyncResult;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Reads a whole topic from one broker, in JSON pages, by long polls. */
final class PagingFollower implements Service.Follower {
    private final HttpBrokers http;
    private final int broker;
    private final String path;
    private final JsonRecords json;
    private final BlockingQueue<AsyncResult<Buffer>> answers = new LinkedBlockingQueue<>();
    private String position = "from=earliest";

    PagingFollower(HttpBrokers http, int broker, String topic, Workload workload) {
        this.broker = broker;
        this.http = http;
        path = HttpBrokers.records(topic) + "?limit=100000&max_bytes=8MiB";
        json = new JsonRecords(workload.valueBytes());
    }

    @Override
    public void poll(Duration timeout, Service.Sink sink) throws IOException, InterruptedException {
        String uri = path + "&wait=" + timeout.toMillis() + "ms&" + position;
        http.execute(() -> http.get(broker, uri, "application/json")
                .compose(HttpClientResponse::body)
                .onComplete(answers::add));
        AsyncResult<Buffer> page = answers.take();
        if (page.failed()) {
            throw Terminal.explain(page.cause());
        }
        position = "cursor=" + json.readPage(page.result().getBytes(), 0, sink);
    }

    @Override
    public void close() {}
}
