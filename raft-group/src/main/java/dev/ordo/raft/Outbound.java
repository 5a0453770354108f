package dev.ordo.raft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.error.RemotingException;
import com.alipay.sofa.jraft.option.RpcOptions;
import com.alipay.sofa.jraft.rpc.InvokeCallback;
import com.alipay.sofa.jraft.rpc.InvokeContext;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcResponseClosureAdapter;
import com.alipay.sofa.jraft.util.Endpoint;
import com.google.protobuf.Message;
import dev.ordo.raft.peer.CallFailedException;
import dev.ordo.raft.peer.Callback;
import dev.ordo.raft.peer.Service;
import io.netty.buffer.ByteBuf;

/**
 * One node's requests to its peers. JRaft calls it under locks, so it never blocks, and never answers before it returns.
 */
@SuppressWarnings("NullAway.Init") // JRaft constructs it with no arguments, then hands it the rest.
final class Outbound implements RpcClient {
    /** JRaft gives a vote no longer than the election timeout, which we make far shorter than a busy machine needs. */
    private static final long MIN_TIMEOUT_MILLIS = 2_000;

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
        send(
                endpoint,
                request,
                timeoutMillis,
                watched(node.feeds.computeIfAbsent(endpoint, peer -> new FollowerFeed()), request, callback));
    }

    private InvokeCallback watched(FollowerFeed feed, Object request, InvokeCallback callback) {
        if (request instanceof InstallSnapshotRequest) {
            feed.sent();
            feed.checkpointSent();
            return (response, failure) -> {
                try {
                    callback.complete(response, failure);
                } finally {
                    feed.checkpointAnswered();
                }
            };
        }
        if (!(request instanceof AppendEntriesRequest append)) {
            return callback;
        }
        if (!isHeartbeat(append)) {
            feed.sent();
            return callback;
        }
        return (response, failure) -> {
            feed.beat(
                    response instanceof AppendEntriesResponse answer ? answer : null,
                    node.lastIndex(),
                    System.nanoTime());
            // An answer that brings a newer term always goes through.
            if (!(response instanceof AppendEntriesResponse reply) || reply.getTerm() != append.getTerm()) {
                callback.complete(response, failure);
            } else if (!reply.getSuccess() && !feed.mayProbe()) {
                callback.complete(null, new RemotingException("The follower is taking a checkpoint"));
            } else if (reply.getSuccess() && feed.mayProbe() && needsProbe(feed, reply)) {
                Workers.POOL.execute(() ->
                        callback.complete(reply.toBuilder().setSuccess(false).build(), null));
            } else {
                callback.complete(response, failure);
            }
        };
    }

    /**
     * JRaft starts a new voter's replicator, and only then begins to wait for an answer that shows it caught up. In an idle
     * group that answer may have come already, and there is no other until the next probe.
     */
    private boolean needsProbe(FollowerFeed feed, AppendEntriesResponse heartbeat) {
        long lastIndex = node.lastIndex();
        return feed.hasStalled(heartbeat, lastIndex)
                || (node.isChangingVoters.getAsBoolean() && feed.isIdle(heartbeat, lastIndex));
    }

    /** Only a heartbeat has no data field; a probe has an empty one, and must stay in order with the entries. */
    private static boolean isHeartbeat(AppendEntriesRequest request) {
        return !request.hasData() && request.getEntriesCount() == 0;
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
        Service service = append != null && !isHeartbeat(append) ? Service.RAFT_ENTRIES : Service.RAFT_CONTROL;
        Callback outcome = new Callback() {
            @Override
            public void replied(ByteBuf body) {
                node.inFlight.remove(broker, bytes);
                Message response = RaftMessages.decode(body);
                if (response instanceof AppendEntriesResponse r && r.getSuccess() && node.isAtHand(nextIndex)) {
                    callback.complete(response, null);
                    if (bytes >= CommitNews.ENOUGH_BYTES && nextIndex > node.lastIndex()) {
                        tellCommit(requireNonNull(append).getPeerId());
                    }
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

    /**
     * A follower keeps an entry on its heap until it hears of the commit, which JRaft leaves to the next message. Across
     * hundreds of groups that would be a second's worth of all records.
     */
    private void tellCommit(String follower) {
        replicators.sendHeartbeat(PeerId.parsePeer(follower), new RpcResponseClosureAdapter<>() {
            @Override
            public void run(Status ignored) {}
        });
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
