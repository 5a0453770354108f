package dev.ordo.raft;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.error.RemotingException;
import com.alipay.sofa.jraft.option.RpcOptions;
import com.alipay.sofa.jraft.rpc.InvokeCallback;
import com.alipay.sofa.jraft.rpc.InvokeContext;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.util.Endpoint;
import com.google.protobuf.Message;
import dev.ordo.raft.peer.CallFailedException;
import dev.ordo.raft.peer.Callback;
import dev.ordo.raft.peer.Service;
import io.netty.buffer.ByteBuf;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * One node's requests to its peers. JRaft calls it under locks, so it never blocks, and never answers before it returns.
 */
@SuppressWarnings("NullAway.Init") // JRaft constructs it with no arguments, then hands it the rest.
final class Outbound implements RpcClient {
    /** JRaft gives a vote no longer than the election timeout, which we make far shorter than a busy machine needs. */
    private static final long MIN_TIMEOUT_MILLIS = 2_000;

    /**
     * The follower of each checkpoint that is on its way. JRaft answers a refused heartbeat with a probe, which can throw
     * while it has a checkpoint open, and then never sends that follower another heartbeat. So meanwhile it hears of no
     * refusal, only of a failure.
     */
    private final Queue<Endpoint> installing = new ConcurrentLinkedQueue<>();

    private NodeSettings node;
    private ReplicatorGroup replicators;

    @Override
    public void registerConnectEventListener(ReplicatorGroup replicators) {
        this.replicators = replicators;
    }

    @Override
    public boolean init(RpcOptions options) {
        node = (NodeSettings) options;
        node.replicators = replicators;
        return true;
    }

    @Override
    public void invokeAsync(
            Endpoint endpoint, Object request, InvokeContext context, InvokeCallback callback, long timeoutMillis) {
        if (request instanceof InstallSnapshotRequest) {
            installing.add(endpoint);
            send(endpoint, request, timeoutMillis, (response, failure) -> {
                try {
                    callback.complete(response, failure);
                } finally {
                    installing.remove(endpoint);
                }
            });
        } else {
            send(endpoint, request, timeoutMillis, callback);
        }
    }

    private void send(Endpoint endpoint, Object request, long timeoutMillis, InvokeCallback callback) {
        int broker = ReplicaId.brokerOf(endpoint);
        AppendEntriesRequest append = request instanceof AppendEntriesRequest r ? r : null;
        int bytes = append == null ? 0 : append.getData().size();
        long nextIndex = append == null ? 0 : append.getPrevLogIndex() + append.getEntriesCount() + 1;
        boolean bringsRecords = bytes > 0 || request instanceof InstallSnapshotRequest;
        if ((bringsRecords && node.isSpared.test(broker)) || !node.inFlight.tryAdd(broker, bytes)) {
            Workers.POOL.execute(() -> callback.complete(null, new RemotingException("The follower cannot take more")));
            return;
        }
        // Only a heartbeat has no data field; a probe has an empty one, and must stay in order with the entries.
        Service service = append != null && (append.hasData() || append.getEntriesCount() > 0)
                ? Service.RAFT_ENTRIES
                : Service.RAFT_CONTROL;
        Callback outcome = new Callback() {
            @Override
            public void replied(ByteBuf body) {
                node.inFlight.remove(broker, bytes);
                Message response = RaftMessages.decode(body);
                if (response instanceof AppendEntriesResponse r && r.getSuccess() && node.isAtHand(nextIndex)) {
                    callback.complete(response, null);
                } else if (service == Service.RAFT_CONTROL
                        && isMismatch(append, response)
                        && installing.contains(endpoint)) {
                    Workers.POOL.execute(() -> callback.complete(null, new RemotingException("The follower is busy")));
                } else {
                    // JRaft may now change its term, or read old entries for this follower: both wait for the disk.
                    Workers.POOL.execute(() -> callback.complete(response, null));
                }
            }

            @Override
            public void failed(CallFailedException cause) {
                node.inFlight.remove(broker, bytes);
                Workers.POOL.execute(() -> callback.complete(null, cause));
            }
        };
        long timeout = Math.max(timeoutMillis, MIN_TIMEOUT_MILLIS);
        node.network.call(broker, service, RaftMessages.encode((Message) request), timeout, outcome);
    }

    /** A refusal that brings a newer term is no mismatch: the leader must hear of that. */
    private static boolean isMismatch(@Nullable AppendEntriesRequest request, Message response) {
        return request != null
                && response instanceof AppendEntriesResponse reply
                && !reply.getSuccess()
                && reply.getTerm() == request.getTerm();
    }

    /**
     * Always true. Told otherwise, JRaft pings while it holds the node's lock, and leaves the follower without a
     * replicator. This way a call to a broker that is down just fails, and is tried again a heartbeat later.
     */
    @Override
    public boolean checkConnection(Endpoint endpoint) {
        return true;
    }

    @Override
    public boolean checkConnection(Endpoint endpoint, boolean createIfAbsent) {
        return true;
    }

    @Override
    public Object invokeSync(Endpoint endpoint, Object request, InvokeContext context, long timeoutMillis) {
        throw new UnsupportedOperationException("JRaft only pings this way, and only a peer that is not connected");
    }

    @Override
    public void closeConnection(Endpoint endpoint) {}

    @Override
    public void shutdown() {}
}
