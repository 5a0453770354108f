package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.PendingAppend;
import java.io.IOException;
import java.util.List;

/** Appends a batch to one log, or a batch to each shard in one call, and waits for the answer. */
abstract class Appender extends Client {
    /** One record of a call. */
    record Item(PendingAppend batch, int index) {
        int id() {
            return batch.id(index);
        }
    }

    private static final int MOST_RECORDS = 40;

    private final Pace pace;

    Appender(Seat seat, int recordsPerSecond) {
        super(seat);
        pace = new Pace(recordsPerSecond);
    }

    /** Gives every item an answer, however the call ends. With several logs, the keys route the records. */
    abstract void send(List<Log> logs, List<Item> items) throws IOException, InterruptedException;

    @Override
    final void step() throws IOException, InterruptedException {
        List<Log> logs = random.nextInt(4) == 0 ? Log.SHARDS : List.of(anyOf(Log.ALL));
        int count = random.nextInt(1, MOST_RECORDS);
        pace.await(count * logs.size());
        List<PendingAppend> batches = logs.stream()
                .map(log -> history.begin(name, log, Operation.Append.ATOMIC, count))
                .toList();
        // The shards' records take turns, so that the answer's order has to be put back together.
        Item[] items = new Item[count * logs.size()];
        for (int i = 0; i < items.length; i++) {
            items[i] = new Item(batches.get(i % logs.size()), i / logs.size());
        }
        send(logs, List.of(items));
    }
}
