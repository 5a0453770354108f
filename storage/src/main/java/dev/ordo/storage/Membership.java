package dev.ordo.storage;

import java.util.UUID;

/**
 * The cluster that a data directory belongs to, and as whom.
 *
 * @param founders one line of text that storage does not interpret
 */
public record Membership(UUID clusterId, int brokerId, int incarnation, String founders) {
    public Membership {
        if (founders.contains("\n") || founders.contains("\r")) {
            throw new IllegalArgumentException("founders must be one line of text");
        }
    }

    /** For a directory that has given up its data: the cluster has yet to make it a new incarnation. */
    public Membership asApplicant() {
        return new Membership(clusterId, brokerId, 0, founders);
    }
}
