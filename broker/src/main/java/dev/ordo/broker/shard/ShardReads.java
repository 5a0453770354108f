package dev.ordo.broker.shard;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.Span;
import dev.ordo.raft.RaftGroup;
import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.OffsetRange;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.TrimmedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads of a shard, on its leader. The log holds committed records only, so any record in it may be served. Only a claim
 * about where the log ends needs a majority to confirm that this replica still leads.
 */
public final class ShardReads {
    private static final Logger LOG = LoggerFactory.getLogger(ShardReads.class);
    private static final int MAX_FETCH_BYTES = 16 << 20;
    private static final int MAX_WAIT_MILLIS = 60_000;

    private final String title;
    private final RaftGroup<?> group;
    private final ShardLog log;
    private final LogState state;
    private final WaitingReaders waiting;
    private final ShardResources resources;

    public ShardReads(
            String title, RaftGroup<?> group, LogState state, WaitingReaders waiting, ShardResources resources) {
        this.title = title;
        this.group = group;
        this.state = state;
        this.waiting = waiting;
        this.resources = resources;
        log = group.log();
    }

    public CompletableFuture<Message.Reply> tail() {
        CompletableFuture<Message.Reply> reply = new CompletableFuture<>();
        onceConfirmed(reply, () -> reply.complete(state.bounds()));
        return reply;
    }

    public CompletableFuture<Message.Reply> locate(long timestamp) {
        CompletableFuture<Message.Reply> reply = new CompletableFuture<>();
        onceConfirmed(
                reply,
                () -> fromDisk(reply, () -> new Message.Located(Math.max(log.offsetAt(timestamp), startOffset()))));
        return reply;
    }

    public CompletableFuture<Message.Reply> fetch(Message.Fetch fetch) {
        CompletableFuture<Message.Reply> reply = new CompletableFuture<>();
        if (fetch.offset() < 0) {
            reply.complete(failed(Problem.of(ErrorCode.INVALID_REQUEST, "an offset cannot be negative")));
        } else if (fetch.fresh() || fetch.offset() > log.nextOffset()) {
            onceConfirmed(reply, () -> awaitRecords(fetch, reply));
        } else {
            awaitRecords(fetch, reply);
        }
        return reply;
    }

    private void awaitRecords(Message.Fetch fetch, CompletableFuture<Message.Reply> reply) {
        waiting.await(
                () -> fetch.offset() == log.nextOffset() && group.isLeader() && !state.isSealed(),
                TimeUnit.MILLISECONDS.toNanos(Math.min(fetch.waitMillis(), MAX_WAIT_MILLIS)),
                reply,
                () -> read(fetch.offset(), Math.min(fetch.maxBytes(), MAX_FETCH_BYTES), reply));
    }

    private void read(long offset, int maxBytes, CompletableFuture<Message.Reply> reply) {
        long tail = log.nextOffset();
        if (state.isSealed()) {
            reply.complete(Refusals.DELETED);
        } else if (offset > tail) {
            String detail = "offset %d is beyond the log, whose next record will be %d".formatted(offset, tail);
            reply.complete(
                    failed(Problem.of(ErrorCode.OFFSET_BEYOND_TAIL, detail).with("next_offset", tail)));
        } else if (offset < startOffset()) {
            reply.complete(trimmed(offset));
        } else if (offset == tail || maxBytes == 0) {
            reply.complete(group.isLeader() ? new Message.Records(tail, List.of()) : Refusals.NO_LEADER);
        } else {
            List<Excerpt> recent = log.readRecent(offset, maxBytes);
            if (recent == null) {
                fromDisk(reply, () -> readStored(offset, maxBytes));
            } else {
                reply.complete(records(recent));
            }
        }
    }

    private Message.Reply readStored(long offset, int maxBytes) {
        try {
            return records(log.read(offset, maxBytes));
        } catch (TrimmedException e) {
            return trimmed(offset);
        }
    }

    private Message.Failed trimmed(long offset) {
        long start = startOffset();
        String detail =
                "offset %d of %s was dropped by retention or a trim; read on from offset %d, where the log now starts"
                        .formatted(offset, title, start);
        return failed(Problem.of(ErrorCode.OFFSET_TRIMMED, detail).with("start_offset", start));
    }

    /** A replica can hear of a trim from a peer before it applies it, and a sequencer keeps cuts from before its start. */
    private long startOffset() {
        return Math.max(log.startOffset(), state.bounds().startOffset());
    }

    private Message.Records records(List<Excerpt> excerpts) {
        List<Span> spans = new ArrayList<>(excerpts.size());
        for (Excerpt excerpt : excerpts) {
            spans.add(new Span(excerpt.firstOffset(), excerpt.count(), excerpt.timestamp(), excerpt.payload()));
        }
        return new Message.Records(log.nextOffset(), spans);
    }

    private void onceConfirmed(CompletableFuture<Message.Reply> reply, Runnable read) {
        group.readBarrier().whenComplete((passed, failure) -> {
            if (failure != null) {
                reply.complete(Refusals.NO_LEADER);
            } else if (state.isSealed()) {
                reply.complete(Refusals.DELETED);
            } else {
                read.run();
            }
        });
    }

    /** Completes the reply on a thread that may wait for the disk, and explains any damage that the read meets. */
    public void fromDisk(CompletableFuture<Message.Reply> reply, Supplier<Message.Reply> read) {
        resources.readFromDisk(() -> {
            try {
                if (!reply.isDone()) {
                    reply.complete(read.get());
                }
            } catch (DamagedRangeException e) {
                reply.complete(failed(explain(e)));
            } catch (RuntimeException e) {
                // A replica that closed under the read has not failed; the reader tries again elsewhere.
                if (group.isLeader()) {
                    LOG.error("Cannot read {}: {}", group.spec().name(), e.getMessage());
                    reply.complete(failed(Problem.of(
                            ErrorCode.INTERNAL, "cannot read " + title + "; its leader's log has the cause")));
                } else {
                    reply.complete(Refusals.NO_LEADER);
                }
            }
        });
    }

    /** The read has started the repair. Until every other replica has said that it cannot help, the client need only wait. */
    private Problem explain(DamagedRangeException damage) {
        for (OffsetRange lost : group.lostRanges()) {
            if (lost.contains(damage.offset())) {
                String detail =
                        "%s is damaged at %s, and no replica has a good copy; read on from offset %d, or restore a backup"
                                .formatted(title, lost, lost.end());
                return Problem.of(ErrorCode.INTERNAL, detail)
                        .with("damaged_offset", lost.start())
                        .with("next_offset", lost.end());
            }
        }
        return Problem.of(
                ErrorCode.UNAVAILABLE,
                "%s is being repaired at %s from another replica; try again, and check /v1/cluster if it lasts"
                        .formatted(title, damage.range()));
    }

    private static Message.Failed failed(Problem problem) {
        return new Message.Failed(problem);
    }
}
