package dev.ordo.raft.peer;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Who a broker is: the first frame in each direction of every peer connection.
 *
 * @param earlierStarts the ids of the directory's latest starts before this one
 * @param peers the founders' addresses as this broker was given them, sorted
 * @param cluster null until the broker belongs to one
 * @param verdict in an answer from a member of a cluster, what that member makes of the caller
 */
record Greeting(
        int protocol,
        int brokerId,
        Life life,
        List<Long> earlierStarts,
        List<String> peers,
        @Nullable ClusterIdentity cluster,
        @Nullable Verdict verdict) {
    static final int PROTOCOL = 1;

    Greeting answering(@Nullable Verdict caller) {
        return new Greeting(protocol, brokerId, life, earlierStarts, peers, cluster, caller);
    }

    boolean isSameProcess(Greeting other) {
        return life.startId() == other.life.startId();
    }

    /**
     * Whether this run carries on from that one. Counts alone cannot tell: starts that no peer saw raise the count of a
     * restored copy too. They decide only for a run that is further back than the directory remembers.
     */
    boolean descendsFrom(Life earlier) {
        return earlier.startCount() == 0
                || earlierStarts.contains(earlier.startId())
                || life.startCount() - earlier.startCount() > earlierStarts.size();
    }

    byte[] encode() {
        JsonObject json = life.toJson()
                .put("protocol", protocol)
                .put("broker", brokerId)
                .put("earlier_starts", new JsonArray(earlierStarts))
                .put("peers", new JsonArray(peers));
        if (cluster != null) {
            json.put("cluster", cluster.id().toString()).put("founders", cluster.foundersText());
        }
        if (verdict != null) {
            json.put("standing", verdict.standing().name()).put("your_incarnation", verdict.incarnation());
        }
        return json.toBuffer().getBytes();
    }

    /** Anyone can send these bytes. Whatever is wrong with them, the exception is an {@link IllegalArgumentException}. */
    static Greeting decode(byte[] bytes) {
        try {
            JsonObject json = new JsonObject(Buffer.buffer(bytes));
            String cluster = json.getString("cluster");
            String standing = json.getString("standing");
            return new Greeting(
                    json.getInteger("protocol"),
                    json.getInteger("broker"),
                    Life.fromJson(json),
                    json.getJsonArray("earlier_starts").stream()
                            .map(id -> ((Number) id).longValue())
                            .toList(),
                    json.getJsonArray("peers").stream().map(String.class::cast).toList(),
                    cluster == null
                            ? null
                            : ClusterIdentity.parse(UUID.fromString(cluster), json.getString("founders")),
                    standing == null
                            ? null
                            : new Verdict(Verdict.Standing.valueOf(standing), json.getInteger("your_incarnation")));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("not a greeting", e);
        }
    }
}
