package dev.ordo.ops.faults.client;

import static dev.ordo.ops.faults.history.Terms.NO_EPOCH;

import dev.ordo.client.Fence;
import dev.ordo.ops.faults.history.Exercise;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Result;
import dev.ordo.ops.faults.history.Terms;
import dev.ordo.protocol.ProblemException;
import java.util.List;

/**
 * Fences the log, and appends under its epoch until it is refused: because a rival has fenced it in turn, or because it
 * has lifted its own fence.
 */
class Fencer extends Writer {
    static final Log LOG = Log.FENCED;

    private static final int MOST_RECORDS = 4;

    private long epoch = NO_EPOCH;

    Fencer(Seat seat, Api api) {
        super(seat, api);
    }

    @Override
    final void step() throws InterruptedException {
        if (epoch == NO_EPOCH) {
            Thread.sleep(random.nextInt(1_200));
            fence(random.nextBoolean() ? NO_EPOCH : tail(api, LOG).epoch());
        } else if (!writeUnder(epoch)) {
            epoch = NO_EPOCH;
        } else if (random.nextInt(3) == 0) {
            lift();
        }
    }

    /** False if it should give up that epoch. */
    boolean writeUnder(long held) throws InterruptedException {
        Thread.sleep(random.nextInt(100));
        Request request = newRequest(List.of(LOG), MOST_RECORDS, Terms.NONE.ifEpoch(held));
        return !sendWithOrWithoutKey(request).isRefused();
    }

    private void fence(long ifEpoch) throws InterruptedException {
        long start = history.now();
        try {
            Fence fenced = api.fence(LOG, ifEpoch);
            epoch = fenced.epoch();
            history.add(new Operation.Fence(
                    name, LOG, start, history.now(), ifEpoch, Result.DONE, epoch, fenced.nextOffset()));
            history.count(Exercise.FENCES);
        } catch (ProblemException e) {
            history.add(new Operation.Fence(name, LOG, start, history.now(), ifEpoch, resultOf(e), NO_EPOCH, 0));
        }
    }

    private void lift() throws InterruptedException {
        long start = history.now();
        try {
            long nextOffset = api.lift(LOG, epoch);
            history.add(new Operation.Lift(name, LOG, start, history.now(), epoch, Result.DONE, nextOffset));
        } catch (ProblemException e) {
            history.add(new Operation.Lift(name, LOG, start, history.now(), epoch, resultOf(e), 0));
        }
    }
}
