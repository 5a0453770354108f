package dev.ordo.raft.peer;

import static java.util.stream.Collectors.toUnmodifiableMap;

import io.vertx.core.json.JsonObject;
import java.util.Map;
import java.util.function.Function;

/** A JSON object whose keys are broker ids. */
final class ByBroker {
    private ByBroker() {}

    static <T> JsonObject toJson(Map<Integer, T> values, Function<T, JsonObject> write) {
        JsonObject json = new JsonObject();
        values.forEach((id, value) -> json.put(id.toString(), write.apply(value)));
        return json;
    }

    static <T> Map<Integer, T> fromJson(JsonObject json, Function<JsonObject, T> read) {
        return json.fieldNames().stream()
                .collect(toUnmodifiableMap(Integer::valueOf, id -> read.apply(json.getJsonObject(id))));
    }
}
