package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Log;
import java.util.ArrayList;
import java.util.List;

/**
 * Repeats each append with its key until all of it is acknowledged. It also comes back to old ones, which by then have
 * been through restarts, wipes and trims, and now and then sends other records under their keys.
 */
final class KeyedAppender extends Appender {
    private record Finished(Request request, long firstAttempt) {}

    private final List<Finished> finished = new ArrayList<>();

    KeyedAppender(Seat seat, Api api, List<List<Log>> targets, int recordsPerSecond) {
        super(seat, api, targets, recordsPerSecond);
    }

    @Override
    void step() throws InterruptedException {
        Request request = nextRequest().withKey();
        long first = history.now();
        if (sendUntil(request, Attempt::isAcknowledged).isAcknowledged()) {
            finished.add(new Finished(request, first));
        }
        finished.removeIf(old -> !isYoung(old.firstAttempt()));
        if (!finished.isEmpty()) {
            Request old = anyOf(finished).request();
            send(random.nextInt(5) > 0 ? old : newRequest(old.logs(), MOST_RECORDS, old.terms()));
        }
    }
}
