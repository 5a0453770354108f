package dev.ordo.protocol;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a request failed. */
public enum ErrorCode {
    INVALID_REQUEST(400, false),
    UNAUTHENTICATED(401, false),
    FORBIDDEN(403, false),
    NOT_FOUND(404, false),
    TOPIC_NOT_FOUND(404, false),
    SHARD_NOT_FOUND(404, false),
    GROUP_NOT_FOUND(404, false),
    TOKEN_NOT_FOUND(404, false),
    METHOD_NOT_ALLOWED(405, false),
    TOPIC_EXISTS(409, false),
    TOKEN_EXISTS(409, false),
    LEASE_LOST(409, false),
    GROUP_ACTIVE(409, false),
    UNSAFE_OPERATION(409, false),
    /** The producer's id has expired, or belongs to another log. */
    UNKNOWN_PRODUCER(409, false),
    /** An earlier batch of this producer is missing. */
    OUT_OF_ORDER(409, true),
    OFFSET_TRIMMED(410, false),
    TOPIC_RECREATED(410, false),
    OFFSET_MISMATCH(412, false),
    FENCED(412, false),
    TOO_LARGE(413, false),
    UNSUPPORTED_MEDIA_TYPE(415, false),
    OFFSET_BEYOND_TAIL(416, false),
    IDEMPOTENCY_KEY_REUSED(422, false),
    OVERLOADED(429, true),
    /** Also stands for a code that only a newer broker knows. */
    @JsonEnumDefaultValue
    INTERNAL(500, false),
    UNAVAILABLE(503, true),
    TIMEOUT(504, true),
    DISK_FULL(507, true);

    private final int status;
    private final boolean retriable;

    ErrorCode(int status, boolean retriable) {
        this.status = status;
        this.retriable = retriable;
    }

    /** The HTTP status. */
    public int status() {
        return status;
    }

    /** Whether the same request may succeed later. */
    public boolean retriable() {
        return retriable;
    }

    /**
     * Whether a log gives this code as its last word on a producer's sequence. No attempt with that sequence was or will
     * be written, whatever became of their answers, and the producer's next request takes the sequence after it.
     */
    public boolean isVerdict() {
        return this == OFFSET_MISMATCH || this == FENCED || this == IDEMPOTENCY_KEY_REUSED;
    }

    /**
     * Whether a change that is refused with this code is known not to have been made by an earlier attempt either. The
     * repeat of a commit that took effect advances nothing, and so never meets a lost lease.
     */
    public boolean endsDoubt() {
        return this == LEASE_LOST;
    }

    @JsonValue
    public String jsonName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
