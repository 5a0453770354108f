package dev.ordo.raft.peer;

import dev.ordo.raft.peer.Verdict.Standing;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides, at each exchange of greetings, whether two brokers may talk; and keeps note of those that may not. */
final class Doorkeeper {
    private static final Logger LOG = LoggerFactory.getLogger(Doorkeeper.class);

    private final Formation formation;
    private final Roster roster;
    private final Links links;
    private final Map<Address, String> refusals = new ConcurrentHashMap<>();
    private final Map<Address, PeerNetwork.Applicant> applicants = new ConcurrentHashMap<>();

    Doorkeeper(Formation formation, Links links) {
        this.formation = formation;
        this.links = links;
        roster = formation.newRoster();
    }

    static boolean isWelcome(Greeting answer) {
        return answer.life().incarnation() > 0
                && answer.verdict() != null
                && answer.verdict().standing() == Standing.MEMBER;
    }

    Greeting greeting() {
        return formation.greeting();
    }

    Greeting answer(Greeting caller) {
        Greeting own = greeting();
        return own.answering(judge(own, caller));
    }

    /** Whether each of the two takes the other for a member. */
    boolean admitsAnswer(Address address, Greeting answer) {
        formation.heard(address, answer);
        Verdict verdict = judge(greeting(), answer);
        Standing standing = verdict == null ? Standing.PENDING : verdict.standing();
        // Only a broker that answers at a peer address can apply. One that merely calls us could be anywhere.
        if (standing == Standing.APPLICANT) {
            applicants.put(
                    address,
                    new PeerNetwork.Applicant(answer.brokerId(), answer.life().directoryId()));
        } else {
            applicants.remove(address);
        }
        if (standing.objection == null) {
            refusals.remove(address);
        } else {
            String refusal = "Broker %d at %s is refused: %s".formatted(answer.brokerId(), address, standing.objection);
            if (!refusal.equals(refusals.put(address, refusal))) {
                LOG.warn(refusal);
            }
        }
        return standing == Standing.MEMBER && isWelcome(answer);
    }

    void unreachable(Address address) {
        applicants.remove(address);
        refusals.remove(address);
        formation.unreachable(address);
    }

    boolean stillAdmits(Greeting peer) {
        return roster.isLatest(peer);
    }

    void learn(int brokerId, int incarnation, UUID directoryId) {
        formation.cluster().ifPresent(cluster -> roster.learn(cluster, brokerId, incarnation, directoryId));
    }

    List<String> refusals() {
        return List.copyOf(refusals.values());
    }

    List<PeerNetwork.Applicant> applicants() {
        return List.copyOf(applicants.values());
    }

    void close() {
        formation.end();
        roster.awaitStored();
    }

    /** Null where this broker cannot say: of itself, or before it is a member. */
    private @Nullable Verdict judge(Greeting own, Greeting other) {
        ClusterIdentity cluster = own.cluster();
        if (cluster == null || own.life().incarnation() == 0 || own.isSameProcess(other)) {
            return null;
        }
        boolean idInUse = other.brokerId() == own.brokerId() || links.incarnationUp(other.brokerId()) > 0;
        return roster.judge(cluster, other, idInUse);
    }
}
