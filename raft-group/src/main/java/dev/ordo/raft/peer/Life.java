package dev.ordo.raft.peer;

import io.vertx.core.json.JsonObject;
import java.util.UUID;

/**
 * One run of a broker on one data directory.
 *
 * @param incarnation the cluster's number for that directory; 0 until it has been given one
 * @param startId random, to tell two runs apart that a restored backup gave the same count
 */
record Life(UUID directoryId, int incarnation, long startCount, long startId) {
    /** A directory that the cluster has accepted, and of which no run has been seen. */
    static Life unstarted(UUID directoryId, int incarnation) {
        return new Life(directoryId, incarnation, 0, 0);
    }

    Life as(int newIncarnation) {
        return new Life(directoryId, newIncarnation, startCount, startId);
    }

    JsonObject toJson() {
        return new JsonObject()
                .put("directory", directoryId.toString())
                .put("incarnation", incarnation)
                .put("start_count", startCount)
                .put("start", startId);
    }

    static Life fromJson(JsonObject json) {
        return new Life(
                UUID.fromString(json.getString("directory")),
                json.getInteger("incarnation"),
                json.getLong("start_count"),
                json.getLong("start"));
    }
}
