package dev.ordo.raft.peer;

import io.vertx.core.json.JsonObject;

/** Where one run of a broker said that it can be reached. The run tells which of two addresses is the later one. */
record Contact(Address address, int incarnation, long startCount) {
    boolean isLaterThan(Contact other) {
        return incarnation == other.incarnation ? startCount > other.startCount : incarnation > other.incarnation;
    }

    JsonObject toJson() {
        return new JsonObject()
                .put("address", address.toString())
                .put("incarnation", incarnation)
                .put("start_count", startCount);
    }

    static Contact fromJson(JsonObject json) {
        return new Contact(
                Address.parse(json.getString("address")), json.getInteger("incarnation"), json.getLong("start_count"));
    }
}
