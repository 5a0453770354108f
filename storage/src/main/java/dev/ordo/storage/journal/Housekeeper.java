package dev.ordo.storage.journal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** The journal's background thread. It keeps spare files ready, frees old ones, and seals the end when writes pause. */
final class Housekeeper {
    private static final long TICK_MILLIS = 200;

    private final FileRing ring;
    private final Groups groups;
    private final GroupCommit commits;
    private final FrameWriter writer;
    private final Reclaimer reclaimer;
    private final Throttle throttle;
    private final Semaphore wakeUps;
    private final Thread thread = new Thread(this::run, "ordo-journal");
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean stopping;

    private long forgottenTurn;
    private long sequenceAtLastTick;

    Housekeeper(
            FileRing ring,
            Groups groups,
            GroupCommit commits,
            FrameWriter writer,
            Reclaimer reclaimer,
            Throttle throttle,
            Semaphore wakeUps) {
        this.ring = ring;
        this.groups = groups;
        this.commits = commits;
        this.writer = writer;
        this.reclaimer = reclaimer;
        this.throttle = throttle;
        this.wakeUps = wakeUps;
    }

    void start() {
        thread.setDaemon(true);
        thread.start();
    }

    void stop() {
        stopping = true;
        wakeUps.release();
        if (Thread.currentThread() != thread) {
            ended.join();
        }
    }

    private void run() {
        try {
            while (!stopping && !commits.hasFailed()) {
                wakeUps.drainPermits();
                if (!tidy() && !stopping && !wakeUps.tryAcquire(TICK_MILLIS, MILLISECONDS)) {
                    sealIfPaused();
                }
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            commits.fail(e);
        } finally {
            throttle.update(false);
            ended.complete(true);
        }
    }

    /** Does a little of each chore, and says whether there may be more to do at once. */
    private boolean tidy() {
        Reclaimer.Outcome outcome = reclaimer.step(System.nanoTime());
        throttle.update(outcome != Reclaimer.Outcome.STUCK);
        long gone = ring.lastTurnGone();
        if (gone > forgottenTurn) {
            groups.all().forEach(group -> group.forgetTruncated(gone));
            forgottenTurn = gone;
        }
        ring.shrink();
        boolean prepared = ring.replenish(writer.position());
        return prepared || outcome == Reclaimer.Outcome.FREED;
    }

    private void sealIfPaused() {
        if (!writer.isSealed() && writer.nextSequence() == sequenceAtLastTick) {
            commits.commit(List.of());
        }
        sequenceAtLastTick = writer.nextSequence();
    }
}
