package dev.ordo.broker.shard;

import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.RecordBatch;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Merges the commands of all of a shard's producers into Raft entries, in the order that they came.
 *
 * <p>It adapts with no timer. An idle shard proposes at once; while an entry is in flight, what arrives joins the next;
 * and once that is large enough to be worth a round of its own, it does not wait either.
 */
final class Batcher {
    /** The shard's Raft group. */
    interface Proposer {
        boolean isLeader();

        CompletableFuture<List<Message.Reply>> propose(ByteBuffer entry);
    }

    /** The weight is what its records take once expanded, which is what a reader of the entry must cope with. */
    private record Waiting(Command command, int weight, long sinceNanos, CompletableFuture<Message.Reply> reply) {}

    static final int MAX_ENTRIES_IN_FLIGHT = 6;
    static final int PIPELINED_BYTES = 128 << 10;
    /** Each byte in flight is on the heap once more for each follower. */
    static final int MAX_BYTES_IN_FLIGHT = 8 << 20;
    /** Bounds the commands that have no batch to count. */
    private static final int MAX_COMMANDS = 65_536;

    private final Proposer group;
    private final ShardResources resources;
    private final ArrayDeque<Waiting> queue = new ArrayDeque<>();
    private BatchSettings settings;
    private long queuedBytes;
    private long queuedWeight;
    private long queuedRecords;
    /** Commands other than appends, which have nothing to gain by lingering. */
    private int queuedUrgent;

    private int entriesInFlight;
    private long bytesInFlight;
    private boolean lingering;

    Batcher(Proposer group, BatchSettings settings, ShardResources resources) {
        this.group = group;
        this.settings = settings;
        this.resources = resources;
    }

    /** Never fails the future. */
    CompletableFuture<Message.Reply> submit(Command command) {
        if (!resources.tryReserve(command.bytes())) {
            return CompletableFuture.completedFuture(Refusals.OVERLOADED);
        }
        int weight = command instanceof Command.Append append
                ? RecordBatch.expandedSize(append.batch(), append.batch().position())
                : 0;
        Waiting waiting = new Waiting(command, weight, System.nanoTime(), new CompletableFuture<>());
        synchronized (this) {
            queue.add(waiting);
            queuedBytes += command.bytes();
            queuedWeight += weight;
            queuedRecords += command.records();
            queuedUrgent += weight == 0 ? 1 : 0;
        }
        pump();
        return waiting.reply();
    }

    /** Takes effect for what is waiting too. */
    void configure(BatchSettings changed) {
        synchronized (this) {
            if (changed.equals(settings)) {
                return;
            }
            settings = changed;
        }
        pump();
    }

    private void pump() {
        for (Runnable followUp; (followUp = proposeNext()) != null; ) {
            followUp.run();
        }
    }

    /** Proposes under the lock, which keeps the order. Returns what must happen outside it, or null if nothing was due. */
    private synchronized @Nullable Runnable proposeNext() {
        if (queue.isEmpty()) {
            return null;
        }
        if (!group.isLeader()) {
            Entry refused = takeEntry();
            return () -> refused.fail(Refusals.NO_LEADER);
        }
        if (!isDue()) {
            return null;
        }
        Entry entry = takeEntry();
        entriesInFlight++;
        bytesInFlight += entry.bytes;
        CompletableFuture<List<Message.Reply>> applied =
                group.propose(ShardEntry.encode(resources.timestamp(), entry.commands));
        // The requests' buffers would otherwise stay on the heap, beside their copy, for the whole round.
        entry.commands.clear();
        return () -> applied.whenComplete((replies, failure) -> {
            synchronized (this) {
                entriesInFlight--;
                bytesInFlight -= entry.bytes;
            }
            pump();
            if (failure == null) {
                entry.answer(replies);
            } else {
                entry.fail(Refusals.LEADER_LOST);
            }
        });
    }

    private boolean isDue() {
        if (entriesInFlight >= MAX_ENTRIES_IN_FLIGHT || bytesInFlight >= MAX_BYTES_IN_FLIGHT) {
            return false;
        }
        if (queuedWeight >= settings.maxBytes() || queuedRecords >= settings.maxRecords()) {
            return true;
        }
        return (queuedUrgent > 0 || hasLingered()) && (entriesInFlight == 0 || queuedBytes >= PIPELINED_BYTES);
    }

    private boolean hasLingered() {
        long left = TimeUnit.MILLISECONDS.toNanos(settings.lingerMs())
                - (System.nanoTime() - queue.element().sinceNanos());
        if (left > 0 && !lingering) {
            lingering = true;
            resources.after(left, () -> {
                synchronized (this) {
                    lingering = false;
                }
                pump();
            });
        }
        return left <= 0;
    }

    /** The limits bound how commands are merged, so the first is taken whatever its size. */
    private Entry takeEntry() {
        Entry entry = new Entry(queue.element().sinceNanos());
        do {
            entry.add(queue.remove());
        } while (!queue.isEmpty() && entry.hasRoomFor(queue.element()));
        queuedBytes -= entry.bytes;
        queuedWeight -= entry.weight;
        queuedRecords -= entry.records;
        queuedUrgent -= entry.urgent;
        return entry;
    }

    private final class Entry {
        final List<Command> commands = new ArrayList<>();
        final List<CompletableFuture<Message.Reply>> replies = new ArrayList<>();
        final long sinceNanos;
        int bytes;
        int weight;
        int records;
        int urgent;

        Entry(long sinceNanos) {
            this.sinceNanos = sinceNanos;
        }

        boolean hasRoomFor(Waiting waiting) {
            return weight + waiting.weight() <= settings.maxBytes()
                    && bytes + waiting.command().bytes() <= settings.maxBytes()
                    && records + waiting.command().records() <= settings.maxRecords()
                    && commands.size() < MAX_COMMANDS;
        }

        void add(Waiting waiting) {
            commands.add(waiting.command());
            replies.add(waiting.reply());
            bytes += waiting.command().bytes();
            weight += waiting.weight();
            records += waiting.command().records();
            urgent += waiting.weight() == 0 ? 1 : 0;
        }

        void answer(List<Message.Reply> answers) {
            resources.release(bytes);
            resources.committed(records, bytes, System.nanoTime() - sinceNanos);
            for (int i = 0; i < replies.size(); i++) {
                if (answers.get(i) instanceof Message.Appended appended
                        && (appended.resent() || appended.duplicate())) {
                    resources.answeredDuplicate();
                }
                replies.get(i).complete(answers.get(i));
            }
        }

        void fail(Message.Failed failure) {
            resources.release(bytes);
            replies.forEach(reply -> reply.complete(failure));
        }
    }
}
