package dev.ordo.ops.faults.client;

import static dev.ordo.ops.faults.history.Operation.Read.ANYWHERE;

import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Asks one broker for tails and last records, which a cut-off leader must not answer, for old records, which come from
 * its disk or a peer's, and for those on either side of a trim.
 */
final class HttpProber extends Client {
    /** Short, so that one request that hangs does not keep it from asking again while a fault lasts. */
    private static final Duration PATIENCE = Duration.ofMillis(700);

    private final Http http;
    private final String url;
    private final Api api;

    HttpProber(Seat seat, Http http, String url) {
        super(seat);
        this.http = http;
        this.url = url;
        api = new HttpApi(http, List.of(url), PATIENCE, random);
    }

    @Override
    void step() throws IOException, InterruptedException {
        Log log = anyOf(Log.ALL);
        switch (random.nextInt(log.shrinks() ? 6 : 3)) {
            case 0 -> tail(api, log);
            case 1 -> read(log, "last=5", ANYWHERE);
            case 2 -> {
                long anywhere = random.nextLong(history.provenLength(log) + 1);
                readFrom(
                        log,
                        random.nextBoolean() ? anywhere : history.suspect(log).orElse(anywhere));
            }
            case 3 -> readEarliest(log);
            default -> readFrom(log, nearTheStart(log));
        }
        Thread.sleep(random.nextInt(150));
    }

    private void readFrom(Log log, long from) throws IOException, InterruptedException {
        read(log, "limit=50&from=" + from, from);
    }

    private void read(Log log, String query, long from) throws IOException, InterruptedException {
        Positions positions = new Positions(this, List.of(log), from);
        long start = history.now();
        try {
            positions.addPage(get(log, query), start);
        } catch (ProblemException e) {
            positions.moveOnIfTrimmed(e.problem(), start);
        }
    }

    private void readEarliest(Log log) throws IOException, InterruptedException {
        long start = history.now();
        JsonObject page = get(log, "limit=5&from=earliest");
        long first = page.getLong("next_offset") - page.getJsonArray("records").size();
        history.add(new Operation.Earliest(name, log, start, history.now(), ANYWHERE, first));
        new Positions(this, List.of(log), first).addPage(page, start);
    }

    private JsonObject get(Log log, String query) throws IOException, InterruptedException {
        return http.get(url + log.path() + "/records?" + query, PATIENCE);
    }
}
