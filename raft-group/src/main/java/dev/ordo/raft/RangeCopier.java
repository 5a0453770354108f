package dev.ordo.raft;

import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotCopier;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import dev.ordo.storage.log.ShardLog;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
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
final class RangeCopier extends SnapshotCopier implements RangeCopies.Recipient {
    /** Copies closer together than this are rounds of one catch-up. */
    static final long ROUND_GAP_NANOS = TimeUnit.SECONDS.toNanos(30);

    private static final Logger LOG = LoggerFactory.getLogger(RangeCopier.class);

    private final Checkpoint.Offer offer;
    private final ReplicaId self;
    private final ShardLog log;
    private final RangeCopies copies;
    private final Supplier<Throttle> throttle;
    private final LongConsumer progress;
    private final Supplier<SnapshotReader> finished;
    private volatile boolean cancelled;
    private volatile @Nullable SnapshotReader reader;
    private boolean ran;

    RangeCopier(
            Checkpoint.Offer offer,
            ReplicaId self,
            ShardLog log,
            RangeCopies copies,
            Supplier<Throttle> throttle,
            LongConsumer progress,
            Supplier<SnapshotReader> finished) {
        this.offer = offer;
        this.self = self;
        this.log = log;
        this.copies = copies;
        this.throttle = throttle;
        this.progress = progress;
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
            if (copies.stage(offer, self, log, this)) {
                reader = finished.get();
            } else if (cancelled) {
                setError(RaftError.ECANCELED, "The copy was cancelled");
            } else {
                pause("no replica supplied the next records, or there is no room for them");
            }
        } catch (UncheckedIOException e) {
            // This code stops the node, as a failed write or fsync must.
            setError(RaftError.EIO, "%s", e.getMessage());
        } catch (RuntimeException e) {
            pause(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Throttle throttle() {
        return throttle.get();
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public void reached(long offset) {
        progress.accept(offset);
    }

    private void pause(String reason) {
        LOG.debug(
                "A copy from broker {} stopped, and will resume: {}",
                offer.source().broker(),
                reason);
        setError(RaftError.EAGAIN, "The copy stopped");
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
