package dev.ordo.ops.faults.client;

import dev.ordo.client.From;
import dev.ordo.client.OrdoException;
import dev.ordo.client.Reader;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation.Read;
import java.time.Duration;
import java.util.List;

/** Follows a topic with one reader through many faults. Now and then, and after a failure, it gives its cursor to a new one. */
final class SdkFollower extends Client {
    private static final int POLLS_PER_READER = 500;

    private final Sdk sdk;
    private final List<Log> logs;
    private final Positions positions;
    private From from;
    private Reader reader;
    private long opened;

    SdkFollower(Seat seat, Sdk sdk, List<Log> logs) {
        super(seat);
        this.sdk = sdk;
        this.logs = logs;
        positions = new Positions(this, logs, 0);
        from = logs.size() == 1 ? From.offset(0) : From.earliest();
    }

    @Override
    void step() throws InterruptedException {
        long start = history.now();
        try {
            if (reader == null) {
                opened = start;
                reader = sdk.topicOf(logs).read(from);
            }
            reader.poll(Duration.ofMillis(200)).forEach(positions::add);
            positions.endPage(start, Read.Freshness.READ_AHEAD);
        } catch (OrdoException e) {
            finish();
            positions.moveOnIfTrimmed(e.problem(), opened);
            from = From.offset(positions.due(logs.get(0)));
        }
        if (random.nextInt(POLLS_PER_READER) == 0) {
            finish();
        }
        Thread.sleep(random.nextInt(20));
    }

    @Override
    boolean isBehind() {
        return positions.isBehind();
    }

    @Override
    void finish() {
        if (reader != null) {
            from = From.cursor(reader.cursor());
            reader.close();
            reader = null;
        }
    }
}
