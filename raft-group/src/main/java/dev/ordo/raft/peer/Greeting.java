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
 */
record Greeting(
        int protocol,
        int brokerId,
        UUID directoryId,
        List<String> peers,
        @Nullable ClusterIdentity cluster) {
    static final int PROTOCOL = 1;

    byte[] encode() {
        JsonObject json = new JsonObject()
                .put("protocol", protocol)
                .put("broker", brokerId)
                .put("directory", directoryId.toString())
                .put("peers", new JsonArray(peers));
        if (cluster != null) {
            json.put("cluster", cluster.id().toString()).put("founders", cluster.foundersText());
        }
        return json.toBuffer().getBytes();
    }

    static Greeting decode(byte[] bytes) {
        JsonObject json = new JsonObject(Buffer.buffer(bytes));
        String cluster = json.getString("cluster");
        return new Greeting(
                json.getInteger("protocol"),
                json.getInteger("broker"),
                UUID.fromString(json.getString("directory")),
                json.getJsonArray("peers").stream().map(String.class::cast).toList(),
                cluster == null ? null : ClusterIdentity.parse(UUID.fromString(cluster), json.getString("founders")));
    }

    boolean isSameBroker(Greeting other) {
        return brokerId == other.brokerId && directoryId.equals(other.directoryId);
    }
}
