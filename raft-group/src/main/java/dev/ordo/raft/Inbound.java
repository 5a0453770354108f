package dev.ordo.raft;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.State;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.rpc.Connection;
import com.alipay.sofa.jraft.rpc.RpcContext;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.ReadIndexRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.ReadIndexResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.alipay.sofa.jraft.rpc.RpcResponseClosureAdapter;
import com.google.protobuf.Message;
import dev.ordo.raft.peer.Handler;
import dev.ordo.raft.peer.Payload;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands each Raft request from a peer to the node that it is addressed to, on a thread that may do what it needs. */
final class Inbound implements Handler {
    private static final Logger LOG = LoggerFactory.getLogger(Inbound.class);

    private final OpenGroups groups;
    private final ElectionPacer pacer;
    private final Conditions conditions;

    Inbound(OpenGroups groups, ElectionPacer pacer, Conditions conditions) {
        this.conditions = conditions;
        this.groups = groups;
        this.pacer = pacer;
    }

    @Override
    public void handle(ByteBuf body, Consumer<Payload> reply) {
        Message message = RaftMessages.decode(body);
        RpcRequestClosure done = new RpcRequestClosure(new Replier(reply));
        if (message instanceof AppendEntriesRequest request) {
            to(request.getGroupId(), request.getPeerId(), done, group -> append(group, request, body, done));
        } else if (message instanceof RequestVoteRequest request) {
            to(request.getGroupId(), request.getPeerId(), done, group -> vote(group, request, done));
        } else if (message instanceof TimeoutNowRequest request) {
            to(request.getGroupId(), request.getPeerId(), done, group -> {
                run(group.inOrder(), group, done, node -> node.handleTimeoutNowRequest(request, done));
            });
        } else if (message instanceof InstallSnapshotRequest request) {
            // Out of order, because it lasts as long as the copy, and heartbeats must go on meanwhile.
            to(request.getGroupId(), request.getPeerId(), done, group -> {
                run(Workers.POOL, group, done, node -> node.handleInstallSnapshot(request, done));
            });
        } else {
            ReadIndexRequest request = (ReadIndexRequest) message;
            to(request.getGroupId(), request.getPeerId(), done, group -> {
                run(group.inOrder(), group, done, node -> readIndex(node, request, done));
            });
        }
    }

    private void to(String groupName, String peerId, RpcRequestClosure done, Consumer<RaftGroup<?>> handling) {
        RaftGroup<?> group = groups.addressedAs(groupName, peerId);
        if (group == null) {
            done.run(new Status(RaftError.ENOENT, "No such replica here"));
        } else {
            handling.accept(group);
        }
    }

    private void append(RaftGroup<?> group, AppendEntriesRequest request, ByteBuf body, RpcRequestClosure done) {
        if (group.leader() == null
                && request.getEntriesCount() == 0
                && !request.hasData()
                && !isUp(request.getServerId())) {
            // A leader that we cannot call serves nobody. Its heartbeats must not keep putting off the election.
            done.run(new Status(RaftError.EHOSTDOWN, "The leader's broker is not fully connected"));
            return;
        }
        Function<NodeImpl, @Nullable Message> handler =
                node -> node.handleAppendEntriesRequest(group.rationed(request), done);
        // Within a term, a follower only queues the entries for its disk thread. A new term takes an fsync.
        if (request.getTerm() == group.term()
                && group.node().getNodeState() == State.STATE_FOLLOWER
                && group.inOrder().isIdle()) {
            run(Runnable::run, group, done, handler);
        } else {
            body.retain();
            run(group.inOrder(), group, done, handler);
            group.inOrder().execute(body::release);
        }
    }

    private boolean isUp(String peerId) {
        return conditions.isUp(ReplicaId.of(PeerId.parsePeer(peerId)));
    }

    private void vote(RaftGroup<?> group, RequestVoteRequest request, RpcRequestClosure done) {
        run(group.inOrder(), group, done, node -> {
            if (!request.getPreVote()) {
                return node.handleRequestVoteRequest(request);
            }
            pacer.sawCampaign(group, request.getServerId(), request.getTerm());
            return node.handlePreVoteRequest(request);
        });
    }

    private static @Nullable Message readIndex(NodeImpl node, ReadIndexRequest request, RpcRequestClosure done) {
        node.handleReadIndexRequest(request, new RpcResponseClosureAdapter<ReadIndexResponse>() {
            @Override
            public void run(Status status) {
                if (status.isOk()) {
                    done.sendResponse(getResponse());
                } else {
                    done.run(status);
                }
            }
        });
        return null;
    }

    /** A handler returns its response, or null if it will give one to {@code done} later. */
    private static void run(
            Executor thread,
            RaftGroup<?> group,
            RpcRequestClosure done,
            Function<NodeImpl, @Nullable Message> handler) {
        thread.execute(() -> {
            try {
                Message response = handler.apply(group.node());
                if (response != null) {
                    done.sendResponse(response);
                }
            } catch (RuntimeException e) {
                LOG.debug("Group {} failed on a peer's request", group.spec().name(), e);
                done.run(new Status(RaftError.EINTERNAL, "The replica failed on the request"));
            }
        });
    }

    private record Replier(Consumer<Payload> reply) implements RpcContext {
        @Override
        public void sendResponse(Object response) {
            reply.accept(RaftMessages.encode((Message) response));
        }

        @Override
        public @Nullable Connection getConnection() {
            return null;
        }

        @Override
        public String getRemoteAddress() {
            return "";
        }
    }
}
