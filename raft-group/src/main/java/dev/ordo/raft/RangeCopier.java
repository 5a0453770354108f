package dev.ordo.raft;

import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotCopier;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.Staging;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt to fetch the records that this replica lacks, up to a checkpoint that its leader offered.
 *
 * <p>It writes only to the staging area, which outlasts it: JRaft can cancel a copy at any moment and go on applying
 * ordinary entries to the live log. The next attempt starts where this one stopped.
 */
final class RangeCopier extends SnapshotCopier {
    /** Copies closer together than this are rounds of one catch-up. */
    static final long ROUND_GAP_NANOS = TimeUnit.SECONDS.toNanos(30);

    private static final Logger LOG = LoggerFactory.getLogger(RangeCopier.class);
    private static final long FORCE_EVERY_BYTES = 64 << 20;

    private final Checkpoint.Offer offer;
    private final ShardLog log;
    private final RangeCopies copies;
    private final boolean throttled;
    private final Supplier<SnapshotReader> finished;
    private volatile boolean cancelled;
    private volatile @Nullable SnapshotReader reader;
    private boolean ran;

    RangeCopier(
            Checkpoint.Offer offer,
            ShardLog log,
            RangeCopies copies,
            boolean throttled,
            Supplier<SnapshotReader> finished) {
        this.offer = offer;
        this.log = log;
        this.copies = copies;
        this.throttled = throttled;
        this.finished = finished;
    }

    /** The worker that handles the leader's request would only wait here, so it does the copy itself. */
    @Override
    public synchronized void join() {
        if (ran) {
            return;
        }
        ran = true;
        try {
            stageMissingRecords();
        } catch (RuntimeException e) {
            LOG.info(
                    "A copy from broker {} stopped, and will resume: {}",
                    offer.source().broker(),
                    e.getMessage());
            // Any code but EIO, which would stop the node.
            setError(RaftError.EAGAIN, "The copy stopped");
        }
    }

    private void stageMissingRecords() {
        Staging staging = log.staging();
        long end = offer.checkpoint().nextOffset();
        long unforced = 0;
        for (long next = staging.nextOffset(); next < end && !cancelled; ) {
            for (Excerpt excerpt : copies.fetch(offer.source(), next, end, throttled)) {
                staging.append(excerpt);
                next = excerpt.nextOffset();
                unforced += excerpt.payload().remaining();
            }
            if (unforced >= FORCE_EVERY_BYTES) {
                staging.force();
                unforced = 0;
            }
        }
        staging.force();
        if (cancelled) {
            setError(RaftError.ECANCELED, "The copy was cancelled");
        } else {
            reader = finished.get();
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
    }

    @Override
    public @Nullable SnapshotReader getReader() {
        return reader;
    }

    @Override
    public void start() {}

    @Override
    public void close() {}
}
