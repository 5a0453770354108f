package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Terms;
import java.util.List;
import java.util.stream.Stream;

/** Appends a batch to one log, or a batch to each shard in one call, and never sends it again. */
class Appender extends Writer {
    /** Each log that nobody contests by itself, and the routed topic twice. */
    static final List<List<Log>> OPEN_TARGETS = Stream.concat(
                    Stream.concat(Log.BUSY.stream(), Log.SHRINKING.stream()).map(List::of),
                    Stream.of(Log.SHARDS, Log.SHARDS))
            .toList();

    static final int MOST_RECORDS = 40;

    private final List<List<Log>> targets;
    private final Pace pace;

    Appender(Seat seat, Api api, List<List<Log>> targets, int recordsPerSecond) {
        super(seat, api);
        this.targets = targets;
        pace = new Pace(recordsPerSecond);
    }

    @Override
    void step() throws InterruptedException {
        send(nextRequest());
    }

    final Request nextRequest() throws InterruptedException {
        Request request = newRequest(anyOf(targets), MOST_RECORDS, Terms.NONE);
        pace.await(request.records());
        return request;
    }
}
