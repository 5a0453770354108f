package dev.ordo.ops.faults.client;

import dev.ordo.client.ClientOptions;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.protocol.Header;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A connected SDK, with the run's topics open. */
final class Sdk implements AutoCloseable {
    final Duration deadline;
    private final Ordo ordo;
    private final Map<String, Topic> topics = new HashMap<>();

    Sdk(List<String> urls, Duration deadline) {
        this.deadline = deadline;
        ordo = Ordo.connect(String.join(",", urls), ClientOptions.defaults().withDeadline(deadline));
        Log.ALL.forEach(log -> topics.computeIfAbsent(log.topic(), ordo::topic));
    }

    static Event event(Log log, int id) {
        Event event = Event.of(log.key(), Content.value(log, id));
        for (Header header : Content.headers(id)) {
            event = event.withHeader(header.name(), header.value());
        }
        return event;
    }

    /** Takes one log, or all the shards. */
    Topic topicOf(List<Log> logs) {
        return logs.size() == 1 ? topicOf(logs.get(0)) : topics.get(logs.get(0).topic());
    }

    Topic topicOf(Log log) {
        Topic topic = topics.get(log.topic());
        return log.isGlobal() ? topic : topic.shard(log.shard());
    }

    @Override
    public void close() {
        ordo.close();
    }
}
