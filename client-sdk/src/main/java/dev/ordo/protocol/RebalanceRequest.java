package dev.ordo.protocol;

import org.jspecify.annotations.Nullable;

/**
 * The limits of all moves from now on, those under way included. A null leaves one as it is.
 *
 * @param copyRate what each broker may receive in a second: a size such as {@code 64MiB}, {@code unlimited}, or
 *     {@code default} for that broker's own setting
 * @param maxMoves how many moves may be under way at once
 */
public record RebalanceRequest(
        @Nullable String copyRate, @Nullable Integer maxMoves) {
    /** As a copy rate, lifts the throttle. */
    public static final String UNLIMITED = "unlimited";

    /** As a copy rate, leaves it to each broker's setting again. */
    public static final String DEFAULT = "default";
}
