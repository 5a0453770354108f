package dev.ordo.raft;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.entity.PeerId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The members of a group.
 *
 * @param voters the first of which should lead
 */
public record Lineup(List<ReplicaId> voters, List<ReplicaId> learners) {
    static final Lineup NOBODY = new Lineup(List.of(), List.of());

    public static Lineup ofVoters(List<ReplicaId> voters) {
        return new Lineup(voters, List.of());
    }

    static Lineup of(Configuration configuration) {
        return new Lineup(
                configuration.listPeers().stream().map(ReplicaId::of).toList(),
                configuration.listLearners().stream().map(ReplicaId::of).toList());
    }

    Stream<ReplicaId> members() {
        return Stream.concat(voters.stream(), learners.stream());
    }

    boolean hasVotersOf(Lineup other) {
        return Set.copyOf(voters).equals(Set.copyOf(other.voters));
    }

    /** Whether the two differ by their order at most. */
    boolean isLike(Lineup other) {
        return hasVotersOf(other) && Set.copyOf(learners).equals(Set.copyOf(other.learners));
    }

    Configuration configuration() {
        return new Configuration(peers(voters), peers(learners));
    }

    private static List<PeerId> peers(List<ReplicaId> replicas) {
        return replicas.stream().map(ReplicaId::peerId).toList();
    }
}
