package dev.ordo.raft.peer;

import org.jspecify.annotations.Nullable;

/**
 * What a member of a cluster makes of another broker's greeting.
 *
 * @param incarnation the one that the cluster gave that broker's directory, or 0
 */
record Verdict(Standing standing, int incarnation) {
    enum Standing {
        MEMBER(null),
        /** A member, once the judge has its run on disk and it has its incarnation on disk. */
        PENDING(null),
        /** An empty directory, new or in a member's place, to which the metadata has yet to give an incarnation. */
        APPLICANT(null),
        /** An applicant for a member's place that is not where that member was, and so has to wait. Only in answers. */
        ON_PROBATION(null),
        ID_IN_USE("another process is connected under its id. Check its --id"),
        /** An earlier state of a member's directory, as from a backup. It has forgotten votes and entries. */
        WENT_BACK("its data directory is older than one that it has run on. It will be refilled"),
        SUPERSEDED("its data directory has been replaced by a newer incarnation. Check its --data"),
        OTHER_CLUSTER("it belongs to another cluster. Check its --data, and --peers"),
        /** No objection is raised: it is leaving as it was told to, and stops when it hears this. */
        DECOMMISSIONED(null);

        final @Nullable String objection;

        Standing(@Nullable String objection) {
            this.objection = objection;
        }
    }

    static Verdict of(Standing standing) {
        return new Verdict(standing, 0);
    }
}
