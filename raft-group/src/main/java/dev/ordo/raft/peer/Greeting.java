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
 * @param peers the founders' addresses as this broker was given them, sorted
 * @param cluster null until the broker belongs to one
 * @param verdict in an answer from a member of a cluster, what that member makes of the caller
 */
record Greeting(
        int protocol,
        int brokerId,
        Life life,
        List<String> peers,
        @Nullable ClusterIdentity cluster,
        @Nullable Verdict verdict) {
    static final int PROTOCOL = 1;

    Greeting answering(@Nullable Verdict caller) {
        return new Greeting(protocol, brokerId, life, peers, cluster, caller);
    }

    boolean isSameProcess(Greeting other) {
        return life.startId().equals(other.life.startId());
    }

    byte[] encode() {
        JsonObject json =
                life.toJson().put("protocol", protocol).put("broker", brokerId).put("peers", new JsonArray(peers));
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
