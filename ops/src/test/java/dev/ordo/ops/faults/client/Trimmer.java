package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Result;
import dev.ordo.protocol.ProblemException;

/** Trims a little at a time, so that the log keeps a few segments for copies and repairs to work on. */
final class Trimmer extends Client {
    private static final Log LOG = Log.TRIMMED;

    private final Api api;

    Trimmer(Seat seat, Api api) {
        super(seat);
        this.api = api;
    }

    @Override
    void step() throws InterruptedException {
        Thread.sleep(random.nextInt(1_500));
        long before = chooseOffset();
        long start = history.now();
        try {
            long startOffset = api.trim(LOG, before);
            history.add(new Operation.Trim(name, LOG, start, history.now(), before, Result.DONE, startOffset));
        } catch (ProblemException e) {
            history.add(new Operation.Trim(name, LOG, start, history.now(), before, Result.of(e.problem()), 0));
            throw e;
        }
    }

    /** Now and then the very end, which overtakes the followers, or an offset that is already gone. */
    private long chooseOffset() {
        long start = history.provenStart(LOG);
        long length = Math.max(start, history.provenLength(LOG));
        return switch (random.nextInt(40)) {
            case 0 -> length;
            case 1, 2, 3 -> random.nextLong(start + 1);
            default -> start + random.nextLong((length - start) / 10 + 1);
        };
    }
}
