package dev.ordo.ops.faults.client;

import dev.ordo.client.OrdoException;
import dev.ordo.client.Producer;
import dev.ordo.client.ProducerOptions;
import dev.ordo.client.Receipt;
import dev.ordo.client.Topic;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.PendingAppend;
import dev.ordo.ops.faults.history.Terms;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Outcome;

/** One SDK producer, which sends bursts without waiting for receipts. */
final class Pipeline implements AutoCloseable {
    private final Client client;
    private final Producer producer;
    private final int id;
    private final Terms terms;

    Pipeline(Client client, Topic topic, ProducerOptions options) {
        this.client = client;
        producer = topic.producer(options);
        id = client.history.newProducer();
        terms = options.epoch() == null ? Terms.NONE : Terms.NONE.ifEpoch(options.epoch());
    }

    /** False once the producer refuses records, as it does after any has failed. */
    boolean send(Log log, int count) {
        PendingAppend burst = client.history.begin(client.name, client.history.newBatch(log, count), id, terms);
        for (int i = 0; i < count; i++) {
            int index = i;
            try {
                producer.send(Sdk.event(log, burst.id(index)))
                        .whenComplete((receipt, failure) -> settle(burst, index, receipt, failure));
            } catch (OrdoException refused) {
                met(refused);
                burst.failed(index, refused.outcome());
                burst.failedFrom(index + 1, Outcome.NOT_WRITTEN);
                return false;
            }
        }
        return true;
    }

    private void settle(PendingAppend burst, int index, Receipt receipt, Throwable failure) {
        if (failure == null) {
            burst.acknowledged(index, receipt.shard(), receipt.offset());
        } else if (failure instanceof OrdoException failed) {
            met(failed);
            burst.failed(index, failed.problem());
        } else {
            client.history.report(Anomaly.Kind.UNEXPECTED_ANSWER, client.name + " got " + failure);
            burst.failed(index, Outcome.UNKNOWN);
        }
    }

    private void met(OrdoException failure) {
        if (failure.code() != ErrorCode.FENCED || !terms.hasEpoch()) {
            client.met(failure.problem());
        }
    }

    @Override
    public void close() {
        try {
            producer.close();
        } catch (OrdoException e) {
            met(e);
        }
    }
}
