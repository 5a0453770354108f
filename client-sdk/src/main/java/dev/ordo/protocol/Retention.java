package dev.ordo.protocol;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * When a topic drops its oldest records. A null sets no limit.
 *
 * @param maxBytes per log
 */
public record Retention(
        @Nullable Duration maxAge,

        @JsonDeserialize(using = Quantities.Size.class) @Nullable
        Long maxBytes) {
    /** Keeps everything. */
    public static final Retention NONE = new Retention(null, null);
}
