package dev.ordo.protocol;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A failure as it is told to a client.
 *
 * @param detail names the cause and the cure
 * @param outcome set on writes only
 * @param fields facts that a program can act on, such as {@code next_offset}
 */
public record Problem(
        ErrorCode code, String detail, @Nullable Outcome outcome, Map<String, Object> fields) {
    private static final Set<String> STANDARD_MEMBERS =
            Set.of("type", "title", "status", "detail", "code", "retriable", "outcome");

    public static Problem of(ErrorCode code, String detail) {
        return new Problem(code, detail, null, Map.of());
    }

    /** For a read before the log's start. */
    public static Problem offsetTrimmed(long offset, long startOffset) {
        String detail = "offset %d has been trimmed or has passed the topic's retention; the log now starts at %d"
                .formatted(offset, startOffset);
        return of(ErrorCode.OFFSET_TRIMMED, detail).with("start_offset", startOffset);
    }

    /** For a read or a trim past the log's end. */
    public static Problem offsetBeyondTail(long offset, long nextOffset) {
        String detail = "offset %d is beyond the log, whose next record will be %d".formatted(offset, nextOffset);
        return of(ErrorCode.OFFSET_BEYOND_TAIL, detail).with("next_offset", nextOffset);
    }

    public static Problem groupNotFound(String group) {
        return of(
                ErrorCode.GROUP_NOT_FOUND,
                "the topic has no group '%s'; a group begins with its first poll".formatted(group));
    }

    /** This {@code offset_trimmed} as a member of a group is told it. */
    public Problem overtaking(String group) {
        String cure = "; group '%s' has missed records, and reads on once it is reset".formatted(group);
        return new Problem(code, detail + cure, outcome, fields);
    }

    public Problem withOutcome(Outcome newOutcome) {
        return new Problem(code, detail, newOutcome, fields);
    }

    public Problem with(String name, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(fields);
        more.put(name, value);
        return new Problem(code, detail, outcome, Collections.unmodifiableMap(more));
    }

    /** For a condition or a fence on a global topic of several shards. */
    public static Problem needsOneShard(String topic) {
        String detail = "topic '%s' is ordered over several shards, which give out offsets only after they have written"
                + " the records, so none can check 'if.next_offset' or a fence; for those, use a global topic of one shard";
        return of(ErrorCode.INVALID_REQUEST, detail.formatted(topic)).withOutcome(Outcome.NOT_WRITTEN);
    }

    /** This problem as an RFC 9457 document. */
    public byte[] toJson() {
        Map<String, Object> members = new LinkedHashMap<>();
        members.put("title", code.jsonName().replace('_', ' '));
        members.put("status", code.status());
        members.put("code", code);
        members.put("detail", detail);
        members.put("retriable", code.retriable());
        if (outcome != null) {
            members.put("outcome", outcome);
        }
        members.putAll(fields);
        return Json.write(members);
    }

    /** Reads what {@link #toJson} wrote. Whole numbers among the fields come back as {@code Long}. */
    public static Problem fromJson(byte[] json) {
        Members members = Json.readResponse(json, Members.class);
        if (members.code() == null || members.detail() == null) {
            throw ProblemException.invalid("a problem document needs a code and a detail");
        }
        Map<?, ?> all = Json.readResponse(json, Map.class);
        Map<String, Object> fields = new LinkedHashMap<>();
        all.forEach((name, value) -> {
            if (value != null && !STANDARD_MEMBERS.contains(name.toString())) {
                fields.put(name.toString(), value);
            }
        });
        return new Problem(members.code(), members.detail(), members.outcome(), Collections.unmodifiableMap(fields));
    }

    private record Members(
            @Nullable ErrorCode code,
            @Nullable String detail,
            @Nullable Outcome outcome) {}
}
