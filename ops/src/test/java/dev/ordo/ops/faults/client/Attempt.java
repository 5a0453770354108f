package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.PendingAppend;
import dev.ordo.ops.faults.history.Remark;
import dev.ordo.protocol.Problem;
import java.util.List;
import java.util.stream.IntStream;

/** One sending of a {@link Request}, which joins the history as an append to each of its logs. */
final class Attempt {
    /** One record of the call. */
    final class Item {
        private final PendingAppend batch;
        private final int index;

        private Item(PendingAppend batch, int index) {
            this.batch = batch;
            this.index = index;
        }

        Log log() {
            return batch.log();
        }

        int id() {
            return batch.id(index);
        }

        void acknowledged(int shard, long offset) {
            batch.acknowledged(index, shard, offset);
        }

        void failed(Problem problem) {
            if (index == 0 && !problem.code().isVerdict()) {
                client.met(problem);
            }
            batch.failed(index, problem);
        }
    }

    final Request request;
    final List<Item> items;
    private final Client client;
    private final List<PendingAppend> batches;

    Attempt(Client client, Request request) {
        this.client = client;
        this.request = request;
        batches = request.batches().stream()
                .map(batch -> client.history.begin(client.name, batch, Append.ATOMIC, request.terms()))
                .toList();
        // The shards' records take turns, so that the answer's order has to be put back together.
        items = IntStream.range(0, request.records())
                .mapToObj(i -> new Item(batches.get(i % batches.size()), i / batches.size()))
                .toList();
    }

    /** Comes before the items' answers. A routed append that is no duplicate as a whole may still be one in a shard. */
    void told(boolean duplicate) {
        Remark otherwise = batches.size() == 1 ? Remark.FIRST : Remark.NONE;
        batches.forEach(batch -> batch.remark(duplicate ? Remark.DUPLICATE : otherwise));
    }

    boolean isAcknowledged() {
        return answers().stream().allMatch(Append::acknowledged);
    }

    boolean isPartial() {
        return !isAcknowledged() && answers().stream().anyMatch(Append::acknowledged);
    }

    boolean isRefused() {
        return answers().stream().anyMatch(answer -> answer.remark().isRefusal());
    }

    private List<Append> answers() {
        return batches.stream().map(PendingAppend::toOperation).toList();
    }
}
