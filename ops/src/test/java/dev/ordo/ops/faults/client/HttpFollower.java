package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Log;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Follows a topic from its first record by long polls, taking its cursor to another broker each time. */
final class HttpFollower extends Client {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Http http;
    private final List<String> urls;
    private final String path;
    private final Positions positions;
    private String place = "from=earliest";

    HttpFollower(Seat seat, Http http, List<String> urls, List<Log> logs) {
        super(seat);
        this.http = http;
        this.urls = urls;
        path = logs.get(0).topicPath() + "/records?wait=500ms&limit=5000&";
        positions = new Positions(this, logs, 0);
    }

    @Override
    void step() throws IOException, InterruptedException {
        place = "cursor=" + http.read(anyOf(urls) + path + place, PATIENCE, positions, history.now());
        Thread.sleep(random.nextInt(60));
    }

    @Override
    boolean isBehind() {
        return positions.isBehind();
    }
}
