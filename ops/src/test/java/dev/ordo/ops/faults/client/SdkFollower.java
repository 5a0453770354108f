package dev.ordo.ops.faults.client;

import dev.ordo.client.From;
import dev.ordo.client.OrdoException;
import dev.ordo.client.Reader;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation.Read;
import java.time.Duration;
import java.util.List;

/** Follows a topic with one reader, for as long as that lasts through the faults. */
final class SdkFollower extends Client {
    private final Sdk sdk;
    private final List<Log> logs;
    private volatile Positions positions;
    private Reader reader;

    SdkFollower(Seat seat, Sdk sdk, List<Log> logs) {
        super(seat);
        this.sdk = sdk;
        this.logs = logs;
        positions = new Positions(this, logs, 0);
        reader = sdk.topicOf(logs).read(From.earliest());
    }

    @Override
    void step() throws InterruptedException {
        if (reader == null) {
            reopen();
        }
        long start = history.now();
        try {
            reader.poll(Duration.ofMillis(200)).forEach(positions::add);
        } catch (OrdoException e) {
            finish();
            throw e;
        } finally {
            positions.endPage(start, false);
        }
        Thread.sleep(random.nextInt(20));
    }

    private void reopen() {
        if (logs.size() == 1) {
            reader = sdk.topicOf(logs).read(From.offset(positions.due(logs.get(0))));
        } else {
            // A reader of several shards cannot be given an offset for each.
            reader = sdk.topicOf(logs).read(From.last(1_000));
            positions = new Positions(this, logs, Read.ANYWHERE);
        }
    }

    @Override
    boolean isBehind() {
        return positions.isBehind();
    }

    @Override
    void finish() {
        try (Reader closing = reader) {
            reader = null;
        }
    }
}
