package dev.ordo.raft;

/**
 * What it takes to open one replica of a group.
 *
 * @param name the same on every replica, and of letters, digits and hyphens
 * @param founders the members that the group began with. Any other replica starts empty, and waits to be swapped in
 */
public record GroupSpec(String name, ReplicaId self, Lineup founders, Pace pace) {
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

    /** A latecomer given a lineup of its own could elect a leader among others that are just as empty. */
    Lineup initialLineup() {
        return founders.members().anyMatch(self::equals) ? founders : Lineup.NOBODY;
    }

    /** The name of the replica's directory. */
    String directory() {
        return name + "-r" + self.number();
    }

    static int replicaNumberOf(String directory) {
        return Integer.parseInt(directory.substring(directory.lastIndexOf("-r") + 2));
    }
}
