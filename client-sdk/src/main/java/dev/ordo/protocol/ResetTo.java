package dev.ordo.protocol;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a reset puts a group's committed offsets.
 *
 * @param value an offset, or a time in epoch milliseconds
 * @param shard the one shard to move, or null for all
 */
public record ResetTo(Kind kind, long value, @Nullable Integer shard) {
    private static final String FORMS =
            "write \"earliest\", \"latest\", {\"time\": \"2027-01-01T00:00:00Z\"} or {\"shard\": 0, \"offset\": 5}";

    public enum Kind {
        EARLIEST,
        LATEST,
        TIME,
        OFFSET
    }

    public ResetTo {
        if (kind == Kind.OFFSET && value < 0) {
            throw ProblemException.invalid("an offset cannot be negative, as %d is".formatted(value));
        }
    }

    /** The oldest record that each shard keeps. */
    public static ResetTo earliest() {
        return new ResetTo(Kind.EARLIEST, 0, null);
    }

    /** Each shard's tail. */
    public static ResetTo latest() {
        return new ResetTo(Kind.LATEST, 0, null);
    }

    /** Each shard's first record whose timestamp is not before this time. */
    public static ResetTo time(Instant time) {
        return new ResetTo(Kind.TIME, time.toEpochMilli(), null);
    }

    /** Exactly this offset. On a topic of several shards it needs {@link #inShard}. */
    public static ResetTo offset(long offset) {
        return new ResetTo(Kind.OFFSET, offset, null);
    }

    /** The same for one shard, leaving the others where they are. */
    public ResetTo inShard(int only) {
        return new ResetTo(kind, value, only);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static ResetTo fromJson(JsonNode json) {
        if (json.isTextual()) {
            return end(json);
        }
        json.fieldNames().forEachRemaining(field -> {
            if (!Set.of("shard", "offset", "time").contains(field)) {
                throw ProblemException.invalid("unknown field '%s'; %s".formatted(field, FORMS));
            }
        });
        JsonNode shard = json.path("shard");
        if (json.has("offset") == json.has("time")
                || !(shard.isMissingNode() || (shard.isIntegralNumber() && shard.canConvertToInt()))) {
            throw ProblemException.invalid(FORMS);
        }
        ResetTo to = json.has("time") ? moment(json.path("time")) : place(json.path("offset"));
        return shard.isMissingNode() ? to : to.inShard(shard.intValue());
    }

    @JsonValue
    Map<String, Object> toJson() {
        Map<String, Object> json = new LinkedHashMap<>();
        if (shard != null) {
            json.put("shard", shard);
        }
        json.put(kind == Kind.TIME ? "time" : "offset", kind == Kind.TIME || kind == Kind.OFFSET ? value : kind);
        return json;
    }

    /** Takes any number that {@link #toJson} can write, since a broker passes the call on in that form. */
    private static ResetTo moment(JsonNode json) {
        return new ResetTo(Kind.TIME, isLong(json) ? json.longValue() : Units.parseTime(json.asText()), null);
    }

    private static ResetTo place(JsonNode json) {
        return isLong(json) ? offset(json.longValue()) : end(json);
    }

    private static boolean isLong(JsonNode json) {
        return json.isIntegralNumber() && json.canConvertToLong();
    }

    private static ResetTo end(JsonNode json) {
        if (json.asText().equalsIgnoreCase("earliest")) {
            return earliest();
        }
        if (json.asText().equalsIgnoreCase("latest")) {
            return latest();
        }
        throw ProblemException.invalid(FORMS);
    }
}
