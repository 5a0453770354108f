package dev.ordo.raft;

import java.util.List;

/**
 * What it takes to open one replica of a group.
 *
 * @param name the same on every replica, and of letters, digits and hyphens
 * @param voters the founding voters, of which the first should lead
 * @param learners the founding members that do not vote
 */
public record GroupSpec(String name, ReplicaId self, List<ReplicaId> voters, List<ReplicaId> learners, Pace pace) {
    /** How often a leader makes itself heard. A dead broker is noticed as quickly at either pace. */
    public enum Pace {
        /** For the many groups: an idle one costs a heartbeat a second. */
        CALM(10_000),
        /** For a group whose followers should hear of each commit soon. */
        BRISK(1_000);

        /** A heartbeat is due after a tenth of this. */
        final int electionTimeoutMillis;

        Pace(int electionTimeoutMillis) {
            this.electionTimeoutMillis = electionTimeoutMillis;
        }
    }

    public ReplicaId preferredLeader() {
        return voters.get(0);
    }

    /** The name of the replica's directory. */
    String directory() {
        return name + "-r" + self.number();
    }

    static int replicaNumberOf(String directory) {
        return Integer.parseInt(directory.substring(directory.lastIndexOf("-r") + 2));
    }
}
