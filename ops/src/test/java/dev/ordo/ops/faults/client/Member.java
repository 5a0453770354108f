package dev.ordo.ops.faults.client;

import dev.ordo.ops.faults.history.Exercise;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Result;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.ProblemException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** A careless worker in a consumer group: it skips commits, makes them late, stalls past its lease, and comes and goes. */
abstract class Member extends Client {
    /** Commits one page. A failure is a {@link ProblemException}. */
    interface Committer {
        void commit() throws InterruptedException;
    }

    /** A commit covers every shard that the member has, but only of those in the page is the offset certain. */
    record Polled(Committer committer, int session, long polled, Map<Log, Long> offsets, Set<Log> certain) {}

    static final String GROUP = "billing";
    static final Duration LEASE = Duration.ofMillis(1_500);

    final List<Log> logs;
    private final Map<Log, Long> offsets = new HashMap<>();
    private int session;
    private Polled uncommitted;

    Member(Seat seat, List<Log> logs) {
        super(seat);
        this.logs = logs;
        session = history.newSession();
    }

    /** Joins if need be, and adds the records to the positions. */
    abstract Committer poll(Positions positions) throws InterruptedException;

    abstract GroupStatus status() throws InterruptedException;

    /** Ends the session in some way, with this page not yet committed. */
    abstract void quit(Polled page) throws InterruptedException;

    /** Hears of each page as soon as it is in the history. */
    void received(Polled page, long start) {}

    @Override
    final void step() throws InterruptedException {
        Polled page = nextPage();
        boolean stalls = random.nextInt(20) == 0;
        Thread.sleep(stalls ? LEASE.toMillis() + random.nextInt(1_000) : random.nextInt(500));
        switch (random.nextInt(12)) {
            case 0 -> quit(page);
            case 1, 2, 3 -> uncommitted = page;
            case 4, 5 -> commit(uncommitted != null && uncommitted.session() == session ? uncommitted : page);
            default -> commit(page);
        }
        if (random.nextInt(3) == 0) {
            readCommitted();
        }
    }

    final int session() {
        return session;
    }

    /** The next poll is that of a new member. */
    final void endSession() {
        session = history.newSession();
        offsets.clear();
    }

    private Polled nextPage() throws InterruptedException {
        Positions positions = new Positions(this, logs, Read.ANYWHERE);
        long start = history.now();
        Committer committer = poll(positions);
        List<Read> reads = positions.endPage(start, Read.Freshness.READ_AHEAD);
        for (Read read : reads) {
            long from = read.runs().get(0).offset();
            history.add(new Operation.Delivery(name, read.log(), start, read.end(), session, from, read.next()));
            offsets.put(read.log(), read.next());
        }
        Set<Log> certain = reads.stream().map(Read::log).collect(Collectors.toSet());
        Polled page = new Polled(committer, session, history.now(), Map.copyOf(offsets), certain);
        received(page, start);
        return page;
    }

    final void commit(Polled page) throws InterruptedException {
        long start = history.now();
        Result result = Result.DONE;
        try {
            page.committer().commit();
        } catch (ProblemException e) {
            result = resultOf(e);
        }
        if (result == Result.FENCED) {
            history.count(Exercise.COMMITS_REFUSED);
        }
        for (Log log : page.offsets().keySet()) {
            Result known = result == Result.DONE && !page.certain().contains(log) ? Result.UNKNOWN : result;
            history.add(new Operation.Commit(
                    name,
                    log,
                    start,
                    history.now(),
                    page.session(),
                    page.polled(),
                    page.offsets().get(log),
                    known));
        }
    }

    private void readCommitted() throws InterruptedException {
        long start = history.now();
        for (GroupStatus.Shard shard : status().shards()) {
            long offset = Objects.requireNonNullElse(shard.committed(), 0L);
            history.add(new Operation.Committed(name, logs.get(shard.shard()), start, history.now(), offset));
        }
    }
}
