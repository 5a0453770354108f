package dev.ordo.broker.group;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.BrokerStatus;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.ProblemException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A leader and a follower on one thread, with a clock and a Raft log that move only when told to. */
final class SimulatedCoordinator implements Logs {
    private record Proposed(ByteBuffer entry, CompletableFuture<List<Message.Reply>> result) {}

    long nanos;
    long tail;
    int entries;

    private final int shardCount;
    private final Queue<Proposed> log = new ArrayDeque<>();
    private GroupTable table;
    private GroupTable follower;
    private Tenure tenure;

    SimulatedCoordinator(int shards) {
        shardCount = shards;
        table = new GroupTable(shards);
        follower = new GroupTable(shards);
        elect();
    }

    List<Claim> claims(String group) {
        return table.groupOrEmpty(group).claims();
    }

    /** The reply may have to wait for {@link #commitOne}. */
    CompletableFuture<Message.Reply> begin(Function<Tenure, CompletableFuture<Message.Reply>> call) {
        return completedFuture(tenure)
                .thenCompose(call)
                .exceptionally(failure -> Refusals.notWritten(((ProblemException) failure.getCause()).problem()));
    }

    Message.Reply call(Function<Tenure, CompletableFuture<Message.Reply>> call) {
        CompletableFuture<Message.Reply> reply = begin(call);
        commitAll();
        assertThat(reply).isDone();
        return reply.join();
    }

    void pass(Duration time) {
        nanos += time.toNanos();
        tenure.tick();
    }

    boolean commitOne() {
        Proposed next = log.poll();
        if (next != null) {
            entries++;
            follower.apply(next.entry.duplicate());
            next.result.complete(table.apply(next.entry));
        }
        return next != null;
    }

    void commitAll() {
        while (commitOne()) {
            assertThat(follower.save()).isEqualTo(table.save());
        }
    }

    /** The follower takes over from its checkpoint. Entries under way are in doubt, and either survive or do not. */
    void failOver(boolean entriesSurvive) {
        tenure.end(Refusals.NO_LEADER);
        for (Proposed doubtful = log.poll(); doubtful != null; doubtful = log.poll()) {
            if (entriesSurvive) {
                follower.apply(doubtful.entry);
            }
            doubtful.result.completeExceptionally(new IllegalStateException("the leader was lost"));
        }
        table = new GroupTable(shardCount);
        table.restore(follower.save());
        elect();
    }

    @Override
    public CompletableFuture<Message.Reply> send(Message.LogRequest request) {
        return completedFuture(new Message.Bounds(0, tail, 0));
    }

    @Override
    public BrokerStatus remoteLeader(LogId ignored) {
        return null;
    }

    private void elect() {
        Proposals proposals = new Proposals(entry -> {
            Proposed proposed = new Proposed(entry, new CompletableFuture<>());
            log.add(proposed);
            return proposed.result;
        });
        tenure = new Tenure(table, proposals, new Shards(this, new UUID(0, 0), shardCount), () -> nanos);
        commitAll();
        tenure.tick();
    }
}
