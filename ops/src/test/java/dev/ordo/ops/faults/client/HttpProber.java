package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Asks one broker for tails and last records, which a cut-off leader must not answer, and for old records, which come
 * from its disk or a peer's.
 */
final class HttpProber extends Client {
    /** Short, so that one request that hangs does not keep it from asking again while a fault lasts. */
    private static final Duration PATIENCE = Duration.ofMillis(700);

    private final Http http;
    private final String url;

    HttpProber(Seat seat, Http http, String url) {
        super(seat);
        this.http = http;
        this.url = url;
    }

    @Override
    void step() throws IOException, InterruptedException {
        Log log = anyOf(Log.ALL);
        long start = history.now();
        switch (random.nextInt(3)) {
            case 0 -> {
                long next = http.get(url + log.path() + "/tail", PATIENCE).getLong("next_offset");
                history.add(new Operation.Tail(name, log, start, history.now(), next));
            }
            case 1 -> read(log, "last=5", Operation.Read.ANYWHERE, start);
            default -> {
                long anywhere = random.nextLong(history.provenLength(log) + 1);
                long from =
                        random.nextBoolean() ? anywhere : history.suspect(log).orElse(anywhere);
                read(log, "limit=50&from=" + from, from, start);
            }
        }
        Thread.sleep(random.nextInt(150));
    }

    private void read(Log log, String query, long from, long start) throws IOException, InterruptedException {
        http.read(url + log.path() + "/records?" + query, PATIENCE, new Positions(this, List.of(log), from), start);
    }
}
