package dev.ordo.ops.faults.client;

import dev.ordo.client.ClientOptions;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.protocol.Header;
import java.time.Duration;
import java.util.List;

/** A connected SDK, with the run's topics open. */
final class Sdk implements AutoCloseable {
    final Duration deadline;
    private final Ordo ordo;
    private final Topic global;
    private final Topic sharded;

    Sdk(List<String> urls, Duration deadline) {
        this.deadline = deadline;
        ordo = Ordo.connect(String.join(",", urls), ClientOptions.defaults().withDeadline(deadline));
        global = ordo.topic(Log.GLOBAL.topic());
        sharded = ordo.topic(Log.SHARDS.get(0).topic());
    }

    static Event event(Log log, int id) {
        Event event = Event.of(log.key(), Content.value(id));
        for (Header header : Content.headers(id)) {
            event = event.withHeader(header.name(), header.value());
        }
        return event;
    }

    /** Takes one log, or all the shards. */
    Topic topicOf(List<Log> logs) {
        Log first = logs.get(0);
        return first.equals(Log.GLOBAL) ? global : logs.size() == 1 ? sharded.shard(first.shard()) : sharded;
    }

    @Override
    public void close() {
        ordo.close();
    }
}
