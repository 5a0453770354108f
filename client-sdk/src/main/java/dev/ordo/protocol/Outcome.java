package dev.ordo.protocol;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What became of a write that failed. */
public enum Outcome {
    /** None of it is in the log, and none of it will be. */
    NOT_WRITTEN,
    /** Some shards took their records and others did not. */
    PARTIAL,
    /** It may be in the log, or get there yet. */
    @JsonEnumDefaultValue
    UNKNOWN;

    @JsonValue
    public String jsonName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
