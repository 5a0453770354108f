package dev.ordo.raft.peer;

import dev.ordo.raft.peer.PeerNetwork.Applicant;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The empty brokers that ask for a place, by the address at which they answer. One that merely calls could be anywhere. */
final class Applicants {
    /**
     * How long an empty broker waits before it takes the place of a member that was at another address. Its id may be
     * mistyped, and the member only restarting.
     */
    static final Duration PROBATION = Duration.ofSeconds(30);

    private record Application(Applicant applicant, boolean onProbation, long sinceNanos) {}

    private final Map<Address, Application> byAddress = new ConcurrentHashMap<>();

    void applied(Address address, Applicant applicant, boolean onProbation, long nowNanos) {
        byAddress.merge(
                address,
                new Application(applicant, onProbation, nowNanos),
                (earlier, now) ->
                        earlier.applicant().equals(applicant) && onProbation && earlier.onProbation() ? earlier : now);
    }

    void gone(Address address) {
        byAddress.remove(address);
    }

    List<Applicant> due(long nowNanos) {
        return byAddress.values().stream()
                .filter(application ->
                        !application.onProbation() || nowNanos - application.sinceNanos() >= PROBATION.toNanos())
                .map(Application::applicant)
                .distinct()
                .toList();
    }
}
