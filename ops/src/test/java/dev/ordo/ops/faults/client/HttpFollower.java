package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Exercise;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation.Read.Freshness;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Follows a topic from its first record by long polls, server-sent events and NDJSON in turn, taking its cursor to
 * another broker each time. It leaves a stream wherever that happens to be.
 */
final class HttpFollower extends Client {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Http http;
    private final List<String> urls;
    private final List<Log> logs;
    private final Positions positions;
    /** Null at first, and after a trim has overtaken it. */
    private String cursor;
    /** Whether this call began with a cursor, and has had no page yet. */
    private boolean resuming;

    HttpFollower(Seat seat, Http http, List<String> urls, List<Log> logs) {
        super(seat);
        this.http = http;
        this.urls = urls;
        this.logs = logs;
        positions = new Positions(this, logs, 0);
    }

    @Override
    void step() throws IOException, InterruptedException {
        String url = anyOf(urls) + logs.get(0).topicPath() + "/records?";
        long start = history.now();
        resuming = cursor != null;
        try {
            switch (random.nextInt(12)) {
                case 0 -> followEvents(url, start);
                case 1 -> followLines(url, start);
                default -> poll(url, start);
            }
        } catch (ProblemException e) {
            positions.moveOnIfTrimmed(e.problem(), start);
            cursor = null;
        } finally {
            positions.dropPage();
        }
        Thread.sleep(random.nextInt(Log.BUSY.containsAll(logs) ? 60 : 200));
    }

    private void poll(String url, long start) throws IOException, InterruptedException {
        JsonObject page = http.get(url + "wait=500ms&limit=5000&" + place(), PATIENCE);
        positions.addPage(page, start);
        cursor = page.getString("cursor");
    }

    /** As a browser does it: the query stays as it was, and a header has the last event's id. */
    private void followEvents(String url, long start) throws IOException {
        Map<String, String> headers = new HashMap<>(Map.of("Accept", "text/event-stream"));
        if (cursor != null) {
            headers.put("Last-Event-ID", cursor);
        }
        try (LineStream lines = new LineStream(url + (cursor == null ? place() : "from=earliest"), headers, stay())) {
            Map<String, String> event = new HashMap<>();
            for (String line = lines.next(); line != null; line = lines.next()) {
                if (!line.isEmpty()) {
                    String[] field = line.split(": ?", 2);
                    event.put(field[0], field[1]);
                    continue;
                }
                if ("problem".equals(event.get("event"))) {
                    throw new ProblemException(
                            Problem.fromJson(event.get("data").getBytes(StandardCharsets.UTF_8)));
                } else if (event.containsKey("data")) {
                    positions.addPage(new JsonObject(event.get("data")), start);
                    countOnce(Exercise.SSE_RESUMED);
                }
                cursor = event.getOrDefault("id", cursor);
                event.clear();
            }
        }
    }

    /** Records count once a cursor has followed them. Those after the last one will come again. */
    private void followLines(String url, long start) throws IOException {
        try (LineStream lines =
                new LineStream(url + "cursors=true&" + place(), Map.of("Accept", "application/x-ndjson"), stay())) {
            for (String line = lines.next(); line != null; line = lines.next()) {
                JsonObject json = new JsonObject(line);
                if (json.containsKey("cursor")) {
                    positions.endPage(start, Freshness.ASKED);
                    cursor = json.getString("cursor");
                    countOnce(Exercise.NDJSON_RESUMED);
                } else {
                    positions.add(json);
                }
            }
        }
    }

    private void countOnce(Exercise exercise) {
        if (resuming) {
            history.count(exercise);
        }
        resuming = false;
    }

    private Duration stay() {
        return Duration.ofMillis(random.nextInt(300, 2_000));
    }

    private String place() {
        if (cursor != null) {
            return "cursor=" + cursor;
        }
        return logs.size() == 1 ? "from=" + positions.due(logs.get(0)) : "from=earliest";
    }

    @Override
    boolean isBehind() {
        return positions.isBehind();
    }
}
