package dev.ordo.ops.faults.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.client.Entry;
import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Exercise;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Operation.Read.Freshness;
import dev.ordo.ops.faults.history.Run;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Header;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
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

    void add(JsonObject record) {
        List<Header> headers = objects(record.getJsonArray("headers", JsonArray.of())).stream()
                .map(header -> new Header(
                        header.getString("name"), header.getString("value", "").getBytes(UTF_8)))
                .toList();
        add(
                record.getInteger("shard", 0),
                record.getLong("offset"),
                record.getLong("timestamp"),
                record.getString("key"),
                record.getString("value"),
                headers);
    }

    void addRecords(JsonObject json) {
        objects(json.getJsonArray("records")).forEach(this::add);
    }

    void addPage(JsonObject json, long start) {
        addRecords(json);
        endPage(start, json.getBoolean("caught_up") ? Freshness.CAUGHT_UP : Freshness.ASKED);
    }

    private static List<JsonObject> objects(JsonArray array) {
        return array.stream().map(JsonObject.class::cast).toList();
    }

    private void add(int shard, long offset, long timestamp, String key, String value, List<Header> headers) {
        Log log = logs.get(logs.size() == 1 ? 0 : shard);
        page.computeIfAbsent(log, unused -> new Run.Builder())
                .add(offset, Content.identify(log, key, value, headers), timestamp);
    }

    List<Read> endPage(long start, Freshness freshness) {
        List<Read> reads = new ArrayList<>();
        long end = history.now();
        for (Log log : logs) {
            Run.Builder runs = page.remove(log);
            if (runs != null || freshness == Freshness.CAUGHT_UP) {
                Read read =
                        new Read(client, log, start, end, due(log), runs == null ? List.of() : runs.build(), freshness);
                history.add(read);
                due.put(log, read.next());
                reads.add(read);
            }
        }
        return reads;
    }

    void dropPage() {
        page.clear();
    }

    /** Goes to where the problem says that the log starts, if it refuses an offset that the reader chose. Else throws it. */
    void moveOnIfTrimmed(Problem problem, long start) {
        Log log = logs.get(0);
        if (problem.code() != ErrorCode.OFFSET_TRIMMED || !log.shrinks() || due(log) == Read.ANYWHERE) {
            throw new ProblemException(problem);
        }
        long startOffset = (Long) problem.fields().get("start_offset");
        history.add(new Operation.Earliest(client, log, start, history.now(), due(log), startOffset));
        history.count(Exercise.TRIMMED_READS_REFUSED);
        due.put(log, startOffset);
    }
}
