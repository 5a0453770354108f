package dev.ordo.raft.peer;

import dev.ordo.raft.peer.Verdict.Standing;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The latest run that this broker has seen of each other one, by which it judges their greetings.
 *
 * <p>Raft is safe only while voters forget nothing. A run is on our disk before it is let in, so a directory that goes
 * back behind it, or that a newer incarnation has replaced, is known for what it is even after we restart.
 */
final class Roster {
    private final PeersFile file;

    Roster(PeersFile file) {
        this.file = file;
    }

    /** @param idInUse whether some run of that broker is connected now */
    synchronized Verdict judge(ClusterIdentity cluster, Greeting other, boolean idInUse) {
        Life known = latestOf(cluster, other.brokerId());
        Life life = other.life();
        if (other.cluster() != null && !other.cluster().id().equals(cluster.id())) {
            return Verdict.of(Standing.OTHER_CLUSTER);
        }
        if (isDecommissioned(other.brokerId())) {
            return Verdict.of(Standing.DECOMMISSIONED);
        }
        if (known != null && known.startId() == life.startId()) {
            boolean ready = life.equals(file.stored().runs().get(other.brokerId()));
            return new Verdict(ready ? Standing.MEMBER : Standing.PENDING, known.incarnation());
        }
        if (known != null && known.directoryId().equals(life.directoryId())) {
            if (idInUse) {
                return Verdict.of(Standing.ID_IN_USE);
            }
            return other.descendsFrom(known)
                    ? admit(other.brokerId(), life.as(known.incarnation()))
                    : Verdict.of(Standing.WENT_BACK);
        }
        if (life.incarnation() == 0) {
            return Verdict.of(idInUse ? Standing.ID_IN_USE : Standing.APPLICANT);
        }
        // Only a committed change of the metadata gives out incarnations, so one that we lack knows better than we do.
        return known == null || life.incarnation() > known.incarnation()
                ? admit(other.brokerId(), life)
                : Verdict.of(Standing.SUPERSEDED);
    }

    /** Whether a run that was let in is still the latest. */
    boolean isLatest(Greeting admitted) {
        return admitted.life().equals(file.latest().runs().get(admitted.brokerId()));
    }

    /** Takes note of what the metadata says, unless that is older than what is known. */
    synchronized void learn(ClusterIdentity cluster, int brokerId, int incarnation, UUID directoryId) {
        Life known = latestOf(cluster, brokerId);
        if (known == null || incarnation > known.incarnation()) {
            admit(brokerId, Life.unstarted(directoryId, incarnation));
        }
    }

    synchronized void decommission(int brokerId) {
        file.change(content -> content.decommissioning(brokerId));
    }

    boolean isDecommissioned(int brokerId) {
        return file.latest().decommissioned().contains(brokerId);
    }

    /** The ids of the cluster's brokers, as far as this one has heard. */
    Set<Integer> members(ClusterIdentity cluster) {
        PeersFile.Content known = file.latest();
        Set<Integer> ids = new HashSet<>(cluster.founders().keySet());
        ids.addAll(known.runs().keySet());
        ids.addAll(known.contacts().keySet());
        ids.removeAll(known.decommissioned());
        return ids;
    }

    private @Nullable Life latestOf(ClusterIdentity cluster, int brokerId) {
        UUID founded = cluster.founders().get(brokerId);
        return file.latest()
                .runs()
                .getOrDefault(
                        brokerId, founded == null ? null : Life.unstarted(founded, ClusterIdentity.FIRST_INCARNATION));
    }

    private Verdict admit(int brokerId, Life life) {
        file.change(content -> content.with(brokerId, life));
        return new Verdict(Standing.PENDING, life.incarnation());
    }
}
