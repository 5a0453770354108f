package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Terms;
import java.util.List;

/** Appends a batch to one log, or a batch to each shard in one call, and never sends it again. */
class Appender extends Writer {
    static final int MOST_RECORDS = 40;

    private final Pace pace;

    Appender(Seat seat, Api api, int recordsPerSecond) {
        super(seat, api);
        pace = new Pace(recordsPerSecond);
    }

    @Override
    void step() throws InterruptedException {
        send(paced(newRequest(anyOpenLogs(), MOST_RECORDS, Terms.NONE)));
    }

    /** Of those that nobody fences. */
    final List<Log> anyOpenLogs() {
        return switch (random.nextInt(8)) {
            case 0, 1 -> Log.SHARDS;
            case 2, 3 -> List.of(anyOf(Log.SHRINKING));
            default -> List.of(anyOf(Log.BUSY));
        };
    }

    final Request paced(Request request) throws InterruptedException {
        pace.await(request.records());
        return request;
    }
}
