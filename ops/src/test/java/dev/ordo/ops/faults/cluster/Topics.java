package dev.ordo.ops.faults.cluster;

import dev.ordo.client.Ordo;
import dev.ordo.client.Setting;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.faults.client.Clients;
import dev.ordo.ops.faults.history.Log;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** The topics of one cluster, and the Raft groups in which their logs are stored. */
public final class Topics {
    private final Shape shape;
    private final Map<String, UUID> ids = new HashMap<>();
    private String url;

    Topics(Shape shape) {
        this.shape = shape;
    }

    public void create(List<String> urls) {
        url = String.join(",", urls);
        try (Ordo ordo = Ordo.connect(url)) {
            Log.TOPICS.forEach(logs -> create(ordo, logs));
            if (shape.hasSequencers()) {
                create(ordo, List.of(Log.IDLE));
            }
        }
    }

    private void create(Ordo ordo, List<Log> logs) {
        Log first = logs.get(0);
        TopicSpec spec =
                first.isGlobal() ? TopicSpec.global().withShards(shape.globalShards()) : TopicSpec.sharded(logs.size());
        spec = spec.withIdempotencyWindow(Clients.IDEMPOTENCY_WINDOW);
        if (first.equals(Log.CAPPED)) {
            spec = spec.withMaxBytes(Log.CAP_BYTES);
        }
        ids.put(first.topic(), ordo.createTopic(first.topic(), spec).id());
    }

    public void endRetention() {
        try (Ordo ordo = Ordo.connect(url)) {
            ordo.topic(Log.CAPPED.topic()).alter(TopicSpec.defaults(), Setting.MAX_BYTES);
        }
    }

    /** Those that hold its records, and then that of its cuts if it has any. */
    public List<String> groupsOf(Log log) {
        List<String> groups = new ArrayList<>(shardsOf(log));
        if (shape.isSequenced(log)) {
            groups.add(sequencerOf(log));
        }
        return groups;
    }

    public List<String> shardsOf(Log log) {
        IntStream shards = log.isGlobal() ? IntStream.range(0, shape.globalShards()) : IntStream.of(log.shard());
        return shards.mapToObj(shard -> shardGroup(ids.get(log.topic()), shard)).toList();
    }

    String sequencerOf(Log log) {
        return sequencerGroup(ids.get(log.topic()));
    }

    static String shardGroup(UUID topicId, int shard) {
        return "shard-" + topicId + "-" + shard;
    }

    static String sequencerGroup(UUID topicId) {
        return "cuts-" + topicId;
    }

    static String coordinatorGroup(UUID topicId) {
        return "groups-" + topicId;
    }
}
