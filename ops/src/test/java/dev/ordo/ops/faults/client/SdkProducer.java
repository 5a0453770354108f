package dev.ordo.ops.faults.client;

import dev.ordo.client.ProducerOptions;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.protocol.Compression;
import java.util.List;

/** Keeps a {@link Pipeline} busy. Once that refuses a record, it takes a new one. */
final class SdkProducer extends Client {
    private static final int MOST_RECORDS = 200;

    private final Sdk sdk;
    private final List<Log> logs;
    private final Compression compression;
    private final Pace pace;
    private Pipeline pipeline;

    SdkProducer(Seat seat, Sdk sdk, List<Log> logs, Compression compression, int recordsPerSecond) {
        super(seat);
        this.sdk = sdk;
        this.logs = logs;
        this.compression = compression;
        pace = new Pace(recordsPerSecond);
    }

    @Override
    void step() throws InterruptedException {
        if (pipeline == null) {
            pipeline = new Pipeline(
                    this, sdk.topicOf(logs), ProducerOptions.defaults().withCompression(compression));
        }
        int count = random.nextInt(1, MOST_RECORDS);
        pace.await(count);
        if (!pipeline.send(anyOf(logs), count)) {
            finish();
            backOff();
        }
    }

    @Override
    void finish() {
        try (Pipeline closing = pipeline) {
            pipeline = null;
        }
    }
}
