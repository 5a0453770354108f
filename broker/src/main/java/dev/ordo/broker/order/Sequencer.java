package dev.ordo.broker.order;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.core.Replica;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.retention.Contents;
import dev.ordo.broker.shard.Length;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.broker.shard.ShardReads;
import dev.ordo.broker.shard.ShardResources;
import dev.ordo.broker.shard.WaitingReaders;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.raft.GroupSpec;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.RaftHost;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/**
 * One replica of the group that orders a topic's shards. While it leads, it makes cuts, and has the last word on the
 * topic's bounds. A fetch from it returns cuts.
 */
public final class Sequencer implements Replica {
    private static final long CUT_WAIT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final Message.Failed FORGOTTEN = new Message.Failed(
            Problem.of(
                    ErrorCode.OFFSET_TRIMMED,
                    "an earlier attempt wrote the records, but they were trimmed so long ago that their offsets are not known"));

    private final RaftGroup<Goal> group;
    private final SequencerState state;
    private final WaitingReaders waiting;
    private final ShardReads reads;
    private final CutHistory history;
    private final Proposals proposals;
    private final ShardTrims shardTrims;

    /** Opens the replica, which waits for the disk. It trims the topic's shards through {@code logs}. */
    public Sequencer(Topic topic, RaftHost host, GroupSpec spec, Logs logs, ShardResources resources) {
        int shards = topic.shards().size();
        WaitingReaders readers = new WaitingReaders(resources);
        AtomicReference<SequencerState> made = new AtomicReference<>();
        group = host.open(spec, log -> made.updateAndGet(none -> new SequencerState(shards, log, readers::wakeAll)));
        state = requireNonNull(made.get());
        waiting = readers;
        group.whenLeadIsLost(readers::wakeAll);
        reads = new ShardReads("topic '%s'".formatted(topic.name()), group, state, readers, resources);
        history = new CutHistory(group.log(), state);
        proposals = new Proposals(group, state, resources::timestamp);
        shardTrims = new ShardTrims(topic.id(), shards, logs);
    }

    @Override
    public RaftGroup<?> group() {
        return group;
    }

    @Override
    public CompletableFuture<Message.Reply> serve(Message.LogRequest request) {
        if (state.isSealed()) {
            return completedFuture(Refusals.DELETED);
        }
        if (!group.isLeader()) {
            return completedFuture(Refusals.NO_LEADER);
        }
        if (request instanceof Message.Order order) {
            return order(order);
        }
        if (request instanceof Message.Fetch fetch) {
            return reads.fetch(fetch);
        }
        if (request instanceof Message.Locate locate) {
            return reads.locate(locate.timestamp());
        }
        return request instanceof Message.Trim trim ? trim(trim.before()) : reads.tail();
    }

    @Override
    public void seal() {
        if (!state.isSealed() && group.isLeader()) {
            proposals.submit(Goal::withSeal);
        }
    }

    /** The topic's records, for retention to judge. */
    public Contents contents() {
        return history;
    }

    /** On the leader, frees what trims have left behind. It reads from disk. One thread calls it, again and again. */
    void keepUp(Duration idempotencyWindow, long nowMillis) {
        if (state.isSealed() || !group.isLeader()) {
            return;
        }
        Goal reached = state.reached();
        shardTrims.follow(reached.startOffset(), history::shardStarts);
        long needed = history.neededFrom(idempotencyWindow, nowMillis);
        if (needed > reached.keptOffset()) {
            proposals.submit(goal -> goal.keepingFrom(needed));
        }
    }

    private CompletableFuture<Message.Reply> order(Message.Order order) {
        CompletableFuture<Message.Reply> reply = new CompletableFuture<>();
        // First, while the latest run is still the one that is most likely asked for.
        answerOnceCut(order, System.nanoTime() + CUT_WAIT_NANOS, reply);
        proposals.submit(goal -> goal.covering(order.shard(), new Length(order.records(), order.bytes())));
        return reply;
    }

    /** A cut is committed, so even a leader that has been replaced may tell of it. */
    private void answerOnceCut(Message.Order order, long deadlineNanos, CompletableFuture<Message.Reply> reply) {
        long leftNanos = deadlineNanos - System.nanoTime();
        if (isCut(order)) {
            Run latest = state.latestRun(order.shard());
            if (latest != null && latest.holds(order.shardOffset())) {
                reply.complete(ordered(latest));
            } else {
                reads.fromDisk(
                        reply,
                        () -> history.runOf(order.shard(), order.shardOffset())
                                .map(this::ordered)
                                .orElse(FORGOTTEN));
            }
        } else if (state.isSealed()) {
            reply.complete(Refusals.DELETED);
        } else if (leftNanos <= 0 || !group.isLeader()) {
            reply.complete(Refusals.NO_LEADER);
        } else {
            waiting.await(
                    () -> !isCut(order) && group.isLeader() && !state.isSealed(),
                    leftNanos,
                    reply,
                    () -> answerOnceCut(order, deadlineNanos, reply));
        }
    }

    private boolean isCut(Message.Order order) {
        return state.reached().lengths().get(order.shard()).records() > order.shardOffset();
    }

    private Message.Reply ordered(Run run) {
        return new Message.Ordered(run.shardOffset(), run.count(), run.offset(), run.timestamp(), group.hasRoom());
    }

    private CompletableFuture<Message.Reply> trim(long before) {
        if (before < 0) {
            return completedFuture(Refusals.negativeTrim(before));
        }
        return reads.tail().thenCompose(tail -> {
            if (!(tail instanceof Message.Bounds bounds)) {
                return completedFuture(tail);
            }
            if (before > bounds.nextOffset()) {
                return completedFuture(Refusals.notWritten(Problem.offsetBeyondTail(before, bounds.nextOffset())));
            }
            return proposals.submit(goal -> goal.startingAt(before)).handle((after, failure) -> {
                if (failure != null) {
                    return Refusals.LEADER_LOST;
                }
                return after.sealed() ? Refusals.DELETED : SequencerState.boundsOf(after);
            });
        });
    }
}
