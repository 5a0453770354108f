package dev.ordo.ops.faults.client;

import dev.ordo.client.From;
import dev.ordo.client.OrdoException;
import dev.ordo.client.Reader;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation.Read;
import java.time.Duration;
import java.util.List;

/** Asks for tails, the last records up to the tail, and those on either side of a trim. All must be fresh. */
final class SdkProber extends Client {
    private final Sdk sdk;
    private final Api api;

    SdkProber(Seat seat, Sdk sdk) {
        super(seat);
        this.sdk = sdk;
        api = new SdkApi(sdk, history, random);
    }

    @Override
    void step() throws InterruptedException {
        Log log = anyOf(Log.ALL);
        if (random.nextInt(4) > 0) {
            tail(api, log);
        } else if (log.shrinks()) {
            readFrom(log, nearTheStart(log));
        } else {
            readLast(log);
        }
        Thread.sleep(random.nextInt(80));
    }

    private void readLast(Log log) {
        Positions positions = new Positions(this, List.of(log), Read.ANYWHERE);
        long start = history.now();
        try (Reader reader = sdk.topicOf(log).read(From.last(20))) {
            reader.untilTail().forEach(positions::add);
            positions.endPage(start, Read.Freshness.CAUGHT_UP);
        }
    }

    private void readFrom(Log log, long from) {
        Positions positions = new Positions(this, List.of(log), from);
        long start = history.now();
        try (Reader reader = sdk.topicOf(log).read(From.offset(from))) {
            reader.poll(Duration.ofMillis(200)).forEach(positions::add);
            positions.endPage(start, Read.Freshness.ASKED);
        } catch (OrdoException e) {
            positions.moveOnIfTrimmed(e.problem(), start);
        }
    }
}
