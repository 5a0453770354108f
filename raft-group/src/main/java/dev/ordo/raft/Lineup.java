package dev.ordo.raft;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.entity.PeerId;
import java.util.List;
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

    /** Replica numbers only rise, so of two lineups of a group the later has the higher one. */
    boolean isNewerThan(Lineup other) {
        return newestNumber() > other.newestNumber();
    }

    Configuration configuration() {
        return new Configuration(peers(voters), peers(learners));
    }

    private int newestNumber() {
        return members().mapToInt(ReplicaId::number).max().orElse(0);
    }

    private static List<PeerId> peers(List<ReplicaId> replicas) {
        return replicas.stream().map(ReplicaId::peerId).toList();
    }
}
