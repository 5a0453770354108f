package dev.ordo.ops.faults.check;

import static dev.ordo.ops.faults.history.Anomaly.Kind.COMMIT_GOES_BACK;
import static dev.ordo.ops.faults.history.Anomaly.Kind.GROUP_SKIPS;
import static dev.ordo.ops.faults.history.Anomaly.Kind.STALE_COMMIT;
import static dev.ordo.ops.faults.history.Anomaly.Kind.TWO_OWNERS;

import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Commit;
import dev.ordo.ops.faults.history.Operation.Committed;
import dev.ordo.ops.faults.history.Operation.Delivery;
import dev.ordo.ops.faults.history.Operation.Hold;
import dev.ordo.ops.faults.history.Operation.Leave;
import dev.ordo.ops.faults.history.Result;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Checks of the consumer group, in one shard. */
final class Groups {
    private final Evidence evidence;
    private final List<Commit> commits;
    private final HighWater surelyCommitted;
    private final HighWater perhapsCommitted;
    private final NavigableMap<Long, Delivery> deliveriesByStart = new TreeMap<>();

    private Groups(Evidence evidence) {
        this.evidence = evidence;
        commits = evidence.all(Commit.class).stream()
                .filter(commit -> commit.result().mayBeDone())
                .toList();
        surelyCommitted = HighWater.proven(evidence.operations(), Groups::provenCommitted);
        perhapsCommitted = HighWater.possible(commits, Commit::offset);
        evidence.all(Delivery.class).forEach(delivery -> deliveriesByStart.put(delivery.start(), delivery));
    }

    static void keepTheirRules(Evidence evidence) {
        Groups group = new Groups(evidence);
        group.showsWhatWasCommitted();
        group.deliversFromWhereItShould();
        group.respectsLeases();
        group.refusesStaleCommits();
    }

    private static long provenCommitted(Operation operation) {
        if (operation instanceof Commit commit && commit.result() == Result.DONE) {
            return commit.offset();
        }
        return operation instanceof Committed status ? status.offset() : 0;
    }

    private void showsWhatWasCommitted() {
        for (Committed status : evidence.all(Committed.class)) {
            isNotBeforeACommit(status, status.offset());
            if (status.offset() > perhapsCommitted.at(status.end())) {
                evidence.found(GROUP_SKIPS, "no commit accounts for %s", status);
            }
        }
    }

    /** A member goes on where it was for as long as it has the shard, and otherwise starts at the committed offset. */
    private void deliversFromWhereItShould() {
        Map<Integer, Delivery> latest = new HashMap<>();
        for (Delivery delivery : evidence.all(Delivery.class)) {
            Delivery before = latest.put(delivery.session(), delivery);
            isNotBeforeACommit(delivery, delivery.from());
            if (delivery.from() <= perhapsCommitted.at(delivery.end())) {
                continue;
            }
            if (before == null || delivery.from() > before.next()) {
                evidence.found(GROUP_SKIPS, "nobody had committed the records before %s", delivery);
            } else {
                rivalWithin(delivery.session(), before.end(), delivery.start())
                        .ifPresent(rival -> evidence.found(TWO_OWNERS, "%s went on past %s", delivery, rival));
            }
        }
    }

    private void isNotBeforeACommit(Operation operation, long offset) {
        HighWater.Mark proof = surelyCommitted.markAt(operation.start());
        if (offset < proof.level()) {
            evidence.found(COMMIT_GOES_BACK, "%s, after %s", operation, proof.operation());
        }
    }

    private void respectsLeases() {
        for (Hold hold : evidence.all(Hold.class)) {
            rivalWithin(hold.session(), hold.start(), hold.end())
                    .ifPresent(rival -> evidence.found(TWO_OWNERS, "%s, during %s", rival, hold));
        }
    }

    /** A commit that advances nothing is accepted from anyone, so only one that must have advanced the shard counts. */
    private void refusesStaleCommits() {
        Map<Integer, Leave> leaves = new HashMap<>();
        evidence.all(Leave.class).forEach(leave -> leaves.putIfAbsent(leave.session(), leave));
        long earlier = 0;
        for (int i = 0; i < commits.size(); i++) {
            Commit commit = commits.get(i);
            long others = earlier;
            for (int next = i + 1; next < commits.size() && commits.get(next).start() <= commit.end(); next++) {
                others = Math.max(others, commits.get(next).offset());
            }
            if (commit.result() == Result.DONE && commit.offset() > others) {
                Optional.<Operation>ofNullable(leaves.get(commit.session()))
                        .filter(leave -> leave.end() < commit.start())
                        .or(() -> rivalWithin(commit.session(), commit.polled(), commit.start()))
                        .ifPresent(loss -> evidence.found(STALE_COMMIT, "%s, after %s", commit, loss));
            }
            earlier = Math.max(earlier, commit.offset());
        }
    }

    /** A delivery to another member that lies wholly between these times. */
    private Optional<Delivery> rivalWithin(int session, long after, long before) {
        for (Delivery delivery : deliveriesByStart.tailMap(after, false).values()) {
            if (delivery.start() >= before) {
                break;
            } else if (delivery.session() != session && delivery.end() < before) {
                return Optional.of(delivery);
            }
        }
        return Optional.empty();
    }
}
