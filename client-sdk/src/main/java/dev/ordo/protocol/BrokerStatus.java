package dev.ordo.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A broker, and the URL that it advertises. The last three fields are null if it did not answer.
 *
 * @param state {@code down}, whatever else it is; or {@code up}, {@code draining}, {@code drained} or {@code
 *     decommissioning}
 * @param rack null if it was given none
 * @param replicas how many Raft groups it has a replica of, the metadata's included
 * @param leaders how many of those it leads
 */
public record BrokerStatus(
        int id,
        String url,
        String state,
        String version,
        @Nullable String rack,
        @Nullable Integer replicas,
        @Nullable Integer leaders,
        @Nullable Traffic traffic) {

    public BrokerStatus(int id, String url, String state, String version) {
        this(id, url, state, version, null, null, null, null);
    }
}
