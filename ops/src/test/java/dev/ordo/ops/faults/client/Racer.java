package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Terms;
import java.util.List;

/** Appends on condition that the log is as long as it last heard. All racers go on the same tick, with the same condition. */
final class Racer extends Writer {
    private static final int TICK_MILLIS = 200;
    private static final int MOST_RECORDS = 4;

    Racer(Seat seat, Api api) {
        super(seat, api);
    }

    @Override
    void step() throws InterruptedException {
        Thread.sleep(TICK_MILLIS - history.now() / 1_000 % TICK_MILLIS);
        Terms terms = Terms.NONE.ifNextOffset(history.provenLength(Log.RACED));
        sendWithOrWithoutKey(newRequest(List.of(Log.RACED), MOST_RECORDS, terms));
    }
}
