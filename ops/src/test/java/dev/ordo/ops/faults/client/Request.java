package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Batch;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Terms;
import java.util.List;

/** What one append sends: a batch for one log, or one of the same size for each shard of a topic. */
record Request(List<Batch> batches, Terms terms) {
    Request withKey() {
        return new Request(batches, terms.withKey(batches.get(0).firstId()));
    }

    List<Log> logs() {
        return batches.stream().map(Batch::log).toList();
    }

    int records() {
        return batches.size() * batches.get(0).count();
    }

    String idempotencyKey() {
        return "append-" + terms.key();
    }
}
