package dev.ordo.ops.faults.client;

import dev.ordo.client.Entry;
import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Run;
import dev.ordo.protocol.Header;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where one reader is in each of its logs. It turns the records of each page into one {@link Read} a log. */
final class Positions {
    private final String client;
    private final History history;
    private final List<Log> logs;
    private final Map<Log, Long> due = new ConcurrentHashMap<>();
    private final Map<Log, Run.Builder> page = new HashMap<>();

    Positions(Client client, List<Log> logs, long from) {
        this.client = client.name;
        this.history = client.history;
        this.logs = logs;
        logs.forEach(log -> due.put(log, from));
    }

    long due(Log log) {
        return due.get(log);
    }

    boolean isBehind() {
        return logs.stream().anyMatch(log -> due(log) < history.provenLength(log));
    }

    void add(Entry entry) {
        add(
                entry.shard(),
                entry.offset(),
                entry.timestamp(),
                entry.keyAsString(),
                entry.valueAsString(),
                entry.headers());
    }

    void add(int shard, long offset, long timestamp, String key, String value, List<Header> headers) {
        Log log = logs.get(logs.size() == 1 ? 0 : shard);
        page.computeIfAbsent(log, unused -> new Run.Builder())
                .add(offset, Content.identify(log, key, value, headers), timestamp);
    }

    void endPage(long start, boolean caughtUp) {
        long end = history.now();
        for (Log log : logs) {
            Run.Builder runs = page.remove(log);
            if (runs != null || caughtUp) {
                Read read =
                        new Read(client, log, start, end, due(log), runs == null ? List.of() : runs.build(), caughtUp);
                history.add(read);
                due.put(log, read.next());
            }
        }
    }
}
