package dev.ordo.protocol;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How far a topic's order reaches. */
public enum Ordering {
    /** One order for the whole topic. */
    GLOBAL,
    /** One order per shard. */
    SHARDED;

    @JsonValue
    public String jsonName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
