package dev.ordo.raft.peer;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Who a broker is: the first frame in each direction of every peer connection.
 *
 * @param earlierStarts the ids of the directory's latest starts before this one
 * @param peers the founders' addresses as this broker was given them, sorted
 * @param address where it can be reached; null until it has found out. A wildcard host stands for the one that it calls from
 * @param contacts where it knows the other members to be
 * @param cluster null until the broker belongs to one
 * @param verdict in an answer from a member of a cluster, what that member makes of the caller
 */
record Greeting(
        Versions versions,
        int brokerId,
        Life life,
        List<Long> earlierStarts,
        List<String> peers,
        @Nullable Address address,
        Map<Integer, Contact> contacts,
        @Nullable ClusterIdentity cluster,
        @Nullable Verdict verdict) {

    Greeting answering(@Nullable Verdict caller) {
        return new Greeting(versions, brokerId, life, earlierStarts, peers, address, contacts, cluster, caller);
    }

    /** Whether this is the answer of a member that takes the caller for one. */
    boolean isWelcome() {
        return life.incarnation() > 0 && verdict != null && verdict.standing() == Verdict.Standing.MEMBER;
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
        JsonObject json = versions.toJson()
                .put("broker", brokerId)
                .mergeIn(life.toJson())
                .put("earlier_starts", new JsonArray(earlierStarts))
                .put("peers", new JsonArray(peers))
                .put("contacts", ByBroker.toJson(contacts, Contact::toJson));
        if (address != null) {
            json.put("address", address.toString());
        }
        if (cluster != null) {
            json.put("cluster", cluster.id().toString()).put("founders", cluster.foundersText());
        }
        if (verdict != null) {
            json.put("standing", verdict.standing().name()).put("your_incarnation", verdict.incarnation());
        }
        return json.toBuffer().getBytes();
    }

    /** The part that every release can read. */
    static Versions versionsIn(byte[] bytes) {
        return read(bytes, Versions::fromJson);
    }

    static Greeting decode(byte[] bytes) {
        return read(bytes, Greeting::fromJson);
    }

    /** Anyone can send these bytes. Whatever is wrong with them, the exception is an {@link IllegalArgumentException}. */
    private static <T> T read(byte[] bytes, Function<JsonObject, T> reader) {
        try {
            return reader.apply(new JsonObject(Buffer.buffer(bytes)));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("not a greeting", e);
        }
    }

    private static Greeting fromJson(JsonObject json) {
        String address = json.getString("address");
        String cluster = json.getString("cluster");
        String standing = json.getString("standing");
        if (json.getInteger("broker") < 1) {
            throw new IllegalArgumentException("not a broker's id");
        }
        return new Greeting(
                Versions.fromJson(json),
                json.getInteger("broker"),
                Life.fromJson(json),
                json.getJsonArray("earlier_starts").stream()
                        .map(id -> ((Number) id).longValue())
                        .toList(),
                json.getJsonArray("peers").stream().map(String.class::cast).toList(),
                address == null ? null : Address.parse(address),
                ByBroker.fromJson(json.getJsonObject("contacts"), Contact::fromJson),
                cluster == null ? null : ClusterIdentity.parse(UUID.fromString(cluster), json.getString("founders")),
                standing == null
                        ? null
                        : new Verdict(Verdict.Standing.valueOf(standing), json.getInteger("your_incarnation")));
    }
}
