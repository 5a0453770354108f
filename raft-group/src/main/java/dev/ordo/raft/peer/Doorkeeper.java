package dev.ordo.raft.peer;

import dev.ordo.raft.peer.Verdict.Standing;
import org.jspecify.annotations.Nullable;

/** Decides, at each exchange of greetings, whether two brokers may talk; and passes on what the greetings tell. */
final class Doorkeeper {
    private final Formation formation;
    private final PeerPort port;
    private final Links links;
    private final Refusals refusals;
    private final Applicants applicants;
    private final Roster roster;
    private final AddressBook book;

    Doorkeeper(Formation formation, PeerPort port, Links links, Refusals refusals, Applicants applicants) {
        this.formation = formation;
        this.port = port;
        this.links = links;
        this.refusals = refusals;
        this.applicants = applicants;
        roster = formation.roster();
        book = formation.book();
    }

    Greeting greeting() {
        return formation.greeting(port);
    }

    /** The greeting of a caller at that host; null if the two have no version of the protocol in common. */
    @Nullable
    Greeting readCall(String host, byte[] bytes) {
        Versions theirs = Greeting.versionsIn(bytes);
        if (!theirs.canTalkTo(port.versions())) {
            turnedAway(host, mismatch(theirs));
            return null;
        }
        return Greeting.decode(bytes);
    }

    /** The same for the answer from an address. */
    @Nullable
    Greeting readAnswer(Address address, byte[] bytes) {
        Versions theirs = Greeting.versionsIn(bytes);
        if (!theirs.canTalkTo(port.versions())) {
            formation.incompatible(address, "The broker at %s %s.".formatted(address, mismatch(theirs)));
            barred(address, mismatch(theirs));
            return null;
        }
        return Greeting.decode(bytes);
    }

    Greeting answer(String host, Greeting caller) {
        Greeting own = greeting();
        Verdict verdict = judge(own, caller);
        Address told = caller.address();
        Address address = told != null && told.isWildcard() ? Address.of(host, told.port()) : told;
        if (verdict == null) {
            // An empty broker may know of no address that still answers, while the members know its own.
            if (mayBelongTo(own, caller) && caller.contacts().containsKey(own.brokerId())) {
                formation.sought();
                follow(address);
            }
        } else if (verdict.standing() == Standing.APPLICANT) {
            follow(address);
            verdict = isOnProbation(address, own, caller) ? Verdict.of(Standing.ON_PROBATION) : verdict;
        } else if (verdict.standing() == Standing.OTHER_CLUSTER) {
            turnedAway(
                    host,
                    "is broker %d of another cluster. Check --peers and --data on both".formatted(caller.brokerId()));
        } else {
            noteAddresses(caller, verdict, address);
        }
        // Made afresh, so that of two brokers that have moved and call at once, one hears of the other.
        return greeting().answering(verdict);
    }

    /** Whether each of the two takes the other for a member. */
    boolean admitsAnswer(Address address, Greeting answer) {
        Greeting own = greeting();
        Verdict verdict = judge(own, answer);
        if (verdict != null) {
            Address told = answer.address();
            noteAddresses(answer, verdict, told != null && told.isWildcard() ? address : told);
        } else if (mayBelongTo(own, answer)) {
            answer.contacts().forEach((id, contact) -> follow(id == own.brokerId() ? null : contact.address()));
        }
        // After the addresses, so that those brokers too have their say before this one votes.
        formation.heard(address, own, answer);
        Standing standing = verdict == null ? Standing.PENDING : verdict.standing();
        if (standing == Standing.APPLICANT) {
            PeerNetwork.Applicant applicant =
                    new PeerNetwork.Applicant(answer.brokerId(), answer.life().directoryId());
            applicants.applied(address, applicant, isOnProbation(address, own, answer), System.nanoTime());
        } else {
            applicants.gone(address);
        }
        if (standing.objection == null) {
            refusals.over(address);
        } else {
            refusals.at(
                    address,
                    "Broker %d at %s is refused: %s".formatted(answer.brokerId(), address, standing.objection));
        }
        return standing == Standing.MEMBER && answer.isWelcome();
    }

    void unreachable(Address address) {
        applicants.gone(address);
        formation.unreachable(address);
    }

    /** Something is there, but cannot be talked to. The reason says what it does or has. */
    void barred(Address address, String reason) {
        refusals.at(address, "The broker at %s %s".formatted(address, reason));
    }

    /** The same for a caller. */
    void turnedAway(String host, String reason) {
        refusals.ofCaller("A caller on the peer port, from %s, %s".formatted(host, reason));
    }

    boolean stillAdmits(Greeting peer) {
        return roster.isLatest(peer);
    }

    private boolean isOnProbation(@Nullable Address address, Greeting own, Greeting applicant) {
        int id = applicant.brokerId();
        boolean replaces =
                own.cluster() != null && roster.members(own.cluster()).contains(id);
        // A directory that names its cluster has had this id before.
        boolean expected =
                applicant.cluster() != null || book.expects(id, address) || book.expects(id, applicant.address());
        return replaces && !expected;
    }

    private void noteAddresses(Greeting other, Verdict verdict, @Nullable Address address) {
        if (verdict.incarnation() == 0) {
            return;
        }
        other.contacts().forEach(book::heardOf);
        if (address != null) {
            Contact contact =
                    new Contact(address, verdict.incarnation(), other.life().startCount());
            if (address.equals(other.address())) {
                book.toldBy(other.brokerId(), contact);
            } else {
                book.heardOf(other.brokerId(), contact);
            }
        }
    }

    private void follow(@Nullable Address lead) {
        if (lead != null) {
            book.lead(lead);
        }
    }

    /** Whether this broker has no incarnation, and the other is a member of a cluster that could give it one. */
    private static boolean mayBelongTo(Greeting own, Greeting other) {
        return own.life().incarnation() == 0
                && other.life().incarnation() > 0
                && (own.cluster() == null || own.cluster().equals(other.cluster()));
    }

    private String mismatch(Versions theirs) {
        return "runs %s, which cannot talk to this broker's %s. Run releases that have a peer protocol in common"
                .formatted(theirs, port.versions());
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
