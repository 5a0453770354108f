package dev.ordo.broker.group;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.broker.core.Logs;
import dev.ordo.broker.core.Replica;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.raft.GroupSpec;
import dev.ordo.raft.NoLeaderException;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.RaftHost;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This broker's replica of a topic's consumer groups. While it leads, it serves their calls. */
public final class Coordinator implements Replica {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
    private static final Message.Failed NO_LEADER = Refusals.notWritten(
            ErrorCode.UNAVAILABLE,
            "the topic's groups have no coordinator that can reach a majority; try again, and check /v1/cluster if it lasts");

    private final String topicName;
    private final GroupTable table;
    private final Shards shards;
    private final GroupAdmin admin;
    private final RaftGroup<List<Message.Reply>> group;
    private @Nullable Tenure tenure;

    /** Opens the replica, which waits for the disk. */
    public Coordinator(Topic topic, RaftHost host, GroupSpec spec, Logs logs) {
        topicName = topic.name();
        table = new GroupTable(topic.logs());
        shards = new Shards(logs, topic.id(), topic.logs());
        admin = new GroupAdmin(table, shards);
        group = host.open(spec, log -> table);
        group.whenLeadIsLost(this::endTenure);
    }

    @Override
    public RaftGroup<?> group() {
        return group;
    }

    @Override
    public CompletableFuture<Message.Reply> serve(Message.LogRequest request) {
        Tenure asked = tenure();
        if (asked == null) {
            return completedFuture(refusal());
        }
        if (!(request instanceof Message.Coordinate coordinate)) {
            return completedFuture(Refusals.notWritten(ErrorCode.SHARD_NOT_FOUND, "shards are numbered from 0"));
        }
        // Without the barrier, a leader that was replaced could renew a lease that its successor ends.
        return asked.begun()
                .thenCompose(begun -> group.readBarrier().thenApply(passed -> begun && asked.equals(tenure())))
                .thenCompose(leads -> leads ? answer(coordinate.call(), asked) : completedFuture(refusal()))
                .exceptionally(Coordinator::explain);
    }

    @Override
    public void seal() {
        Tenure current = tenure();
        if (current != null) {
            current.change("", new Step.Seal()).thenRun(this::endTenure);
        }
    }

    String topicName() {
        return topicName;
    }

    void tick() {
        Tenure current = tenure();
        if (current != null) {
            current.tick();
        }
    }

    /** Empty unless this replica leads. */
    CompletableFuture<List<GroupStatus>> statusOfAll() {
        return tenure() == null ? completedFuture(List.of()) : admin.status(null, true);
    }

    private CompletableFuture<Message.Reply> answer(GroupCall call, Tenure current) {
        if (call instanceof GroupCall.Sync sync) {
            return current.sync(sync);
        } else if (call instanceof GroupCall.Renew renew) {
            return current.renew(renew);
        } else if (call instanceof GroupCall.Commit commit) {
            return current.commit(commit);
        } else if (call instanceof GroupCall.Leave leave) {
            return current.leave(leave);
        } else if (call instanceof GroupCall.Reset reset) {
            return admin.reset(reset, current);
        } else if (call instanceof GroupCall.Delete delete) {
            return current.change(delete.group(), new Step.Delete(delete.group()));
        }
        String name = ((GroupCall.Inspect) call).group();
        return admin.status(name, name != null).thenApply(Message.Groups::new);
    }

    /** Null unless this replica leads. */
    private @Nullable Tenure tenure() {
        boolean leads = group.isLeader() && !table.isSealed();
        synchronized (table) {
            if (tenure != null && (!leads || tenure.isBroken())) {
                endTenure();
            }
            if (tenure == null && leads) {
                tenure = new Tenure(table, new Proposals(group::propose), shards, System::nanoTime);
            }
            return tenure;
        }
    }

    private void endTenure() {
        synchronized (table) {
            Tenure ended = tenure;
            tenure = null;
            if (ended != null) {
                ended.end(refusal());
            }
        }
    }

    private Message.Failed refusal() {
        return table.isSealed() ? Refusals.DELETED : NO_LEADER;
    }

    private static Message.Reply explain(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof ProblemException expected) {
            return Refusals.notWritten(expected.problem());
        }
        if (cause instanceof NoLeaderException) {
            return NO_LEADER;
        }
        LOG.error("Failed to answer a consumer group's call", failure);
        return new Message.Failed(
                Problem.of(ErrorCode.INTERNAL, "the coordinator failed to answer; its broker's log has the cause"));
    }
}
