package dev.ordo.protocol;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How far a topic's order reaches. */
public enum Ordering {
    /** One order for the whole topic. */
    GLOBAL,
    /** One order per shard. */
    SHARDED;

    /** How many logs, each with its own order, readers see in a topic of that many shards. */
    public int logs(int shards) {
        return this == GLOBAL ? 1 : shards;
    }

    @JsonValue
    public String jsonName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
