package dev.ordo.ops.faults.client;

import dev.ordo.client.OrdoException;
import dev.ordo.client.Producer;
import dev.ordo.client.Receipt;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.PendingAppend;
import dev.ordo.protocol.Outcome;
import java.util.List;

/** Sends bursts without waiting for receipts. Once its producer refuses a record, it takes a new one. */
final class SdkProducer extends Client {
    private static final int MOST_RECORDS = 120;

    private final Sdk sdk;
    private final List<Log> logs;
    private final Pace pace;
    private Producer producer;
    private int producerId;

    SdkProducer(Seat seat, Sdk sdk, List<Log> logs, int recordsPerSecond) {
        super(seat);
        this.sdk = sdk;
        this.logs = logs;
        pace = new Pace(recordsPerSecond);
    }

    @Override
    void step() throws InterruptedException {
        if (producer == null) {
            producer = sdk.topicOf(logs).producer();
            producerId = history.newProducer();
        }
        int count = random.nextInt(1, MOST_RECORDS);
        pace.await(count);
        PendingAppend burst = history.begin(name, anyOf(logs), producerId, count);
        for (int i = 0; i < count; i++) {
            int index = i;
            try {
                producer.send(Sdk.event(burst.log(), burst.id(index)))
                        .whenComplete((receipt, failure) -> settle(burst, index, receipt, failure));
            } catch (OrdoException refused) {
                burst.failed(index, refused.outcome());
                burst.failedFrom(index + 1, Outcome.NOT_WRITTEN);
                finish();
                throw refused;
            }
        }
    }

    private void settle(PendingAppend burst, int index, Receipt receipt, Throwable failure) {
        if (failure == null) {
            burst.acknowledged(index, receipt.shard(), receipt.offset());
        } else if (failure instanceof OrdoException failed) {
            met(failed.problem());
            burst.failed(index, failed.outcome());
        } else {
            history.report(Anomaly.Kind.UNEXPECTED_ANSWER, name + " got " + failure);
            burst.failed(index, Outcome.UNKNOWN);
        }
    }

    @Override
    void finish() {
        try (Producer closing = producer) {
            producer = null;
        } catch (OrdoException e) {
            met(e.problem());
        }
    }
}
