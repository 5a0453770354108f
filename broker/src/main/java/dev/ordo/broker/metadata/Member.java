package dev.ordo.broker.metadata;

import dev.ordo.raft.ReplicaId;
import dev.ordo.raft.peer.ClusterIdentity;
import java.util.UUID;

/**
 * A broker of the cluster.
 *
 * @param replica its replica of the metadata, which names the broker and its incarnation
 */
public record Member(ReplicaId replica, UUID directoryId, Profile profile, State state) {
    /** What an operator has asked of a broker. Whether it is up is no part of the metadata. */
    public enum State {
        ACTIVE,
        /** It keeps its replicas, but leaves the lead to others, and gets new replicas only if no other broker can. */
        DRAINED,
        /** Drained, and its replicas move away. It stops being a member with the last. */
        DECOMMISSIONING
    }

    /**
     * What a broker announces of itself at each start.
     *
     * @param url where clients reach it
     * @param rack empty if it has none
     * @param metadataVoters how many brokers it would have vote on the metadata. The highest wish counts
     */
    public record Profile(String url, String version, String rack, int metadataVoters) {
        static final Profile UNKNOWN = new Profile("", "", "", 0);
    }

    /** A broker that has not announced itself yet. */
    public static Member founding(ReplicaId replica, UUID directoryId) {
        return new Member(replica, directoryId, Profile.UNKNOWN, State.ACTIVE);
    }

    public int id() {
        return replica.broker();
    }

    public int incarnation() {
        return replica.incarnation();
    }

    /** Empty, like the version, until it has first announced itself. */
    public String url() {
        return profile.url();
    }

    public String version() {
        return profile.version();
    }

    public String rack() {
        return profile.rack();
    }

    public boolean hasAnnounced() {
        return !url().isEmpty();
    }

    /** Whether it may be given replicas. Founders are known to be there; of a later broker, not even the rack is. */
    boolean takesReplicas() {
        return state != State.DECOMMISSIONING && (hasAnnounced() || incarnation() == ClusterIdentity.FIRST_INCARNATION);
    }

    /** A broker with no rack shares its fate with no other. */
    boolean sharesRackWith(Member other) {
        return !rack().isEmpty() && rack().equals(other.rack());
    }

    Member with(Profile announced) {
        return new Member(replica, directoryId, announced, state);
    }

    Member with(State changed) {
        return new Member(replica, directoryId, profile, changed);
    }
}
