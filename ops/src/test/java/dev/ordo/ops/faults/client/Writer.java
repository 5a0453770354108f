package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Exercise;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Terms;
import dev.ordo.protocol.ProblemException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** A client that makes one append at a time, and waits for its answer. */
abstract class Writer extends Client {
    /** How long after its first attempt a key may be sent again. The rest of the window is for the call itself. */
    static final Duration KEY_LIFE = Clients.IDEMPOTENCY_WINDOW.dividedBy(2);

    final Api api;

    Writer(Seat seat, Api api) {
        super(seat);
        this.api = api;
    }

    final Request newRequest(List<Log> logs, int mostRecords, Terms terms) {
        int count = random.nextInt(1, mostRecords + 1);
        return new Request(
                logs.stream().map(log -> history.newBatch(log, count)).toList(), terms);
    }

    final Attempt send(Request request) throws InterruptedException {
        Attempt attempt = new Attempt(this, request);
        try {
            api.append(attempt);
        } catch (ProblemException e) {
            attempt.items.forEach(item -> item.failed(e.problem()));
        }
        if (!attempt.isAcknowledged() && !attempt.isRefused()) {
            backOff();
        }
        return attempt;
    }

    /** Repeats a request that has a key, and returns the last attempt. */
    final Attempt sendUntil(Request request, Predicate<Attempt> done) throws InterruptedException {
        long first = history.now();
        boolean partial = false;
        Attempt attempt = send(request);
        while (!done.test(attempt) && !isStopping() && isYoung(first)) {
            partial |= attempt.isPartial();
            if (attempt.isRefused()) {
                Thread.sleep(random.nextInt(600));
            }
            attempt = send(request);
        }
        if (partial && attempt.isAcknowledged()) {
            history.count(Exercise.PARTIALS_COMPLETED);
        }
        return attempt;
    }

    /**
     * Sends it once with no key, or else with one until it is written or refused. Some that were written are sent once
     * more, when their own records have made their condition false.
     */
    final Attempt sendWithOrWithoutKey(Request request) throws InterruptedException {
        if (random.nextBoolean()) {
            return send(request);
        }
        long first = history.now();
        Attempt attempt = sendUntil(request.withKey(), last -> last.isAcknowledged() || last.isRefused());
        if (attempt.isAcknowledged() && random.nextInt(3) == 0 && isYoung(first)) {
            send(attempt.request);
        }
        return attempt;
    }

    final boolean isYoung(long firstAttempt) {
        return history.now() - firstAttempt < KEY_LIFE.toMillis() * 1_000;
    }
}
