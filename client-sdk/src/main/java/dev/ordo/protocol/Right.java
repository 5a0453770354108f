package dev.ordo.protocol;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a token may do with the topics under its prefix. Each right lets it describe them, and see their tails. */
public enum Right {
    /** See consumer groups and their lag, but no records. */
    MONITOR,
    /** Read records, and poll, commit and leave as a member of a group. It includes {@link #MONITOR}. */
    READ,
    /** Append and fence. It does not include {@link #READ}. */
    WRITE,
    /** Everything. With an empty prefix, that includes tokens and brokers. */
    ADMIN;

    public boolean includes(Right other) {
        return this == other || this == ADMIN || (this == READ && other == MONITOR);
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
