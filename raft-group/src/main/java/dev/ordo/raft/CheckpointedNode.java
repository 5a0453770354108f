package dev.ordo.raft;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A JRaft node, mended where checkpoints could otherwise stop a follower for good. */
final class CheckpointedNode extends NodeImpl {
    private final Checkpoints checkpoints;
    private final Set<Long> indexesBeingCopied = ConcurrentHashMap.newKeySet();

    CheckpointedNode(GroupSpec spec, Checkpoints checkpoints) {
        super(spec.name(), spec.self().peerId());
        this.checkpoints = checkpoints;
    }

    /**
     * Refuses a second offer of the checkpoint that is being copied. JRaft would take it for a retry, and the two would each
     * leave the loading to the other.
     */
    @Override
    public @Nullable Message handleInstallSnapshot(InstallSnapshotRequest request, RpcRequestClosure done) {
        long index = request.getMeta().getLastIncludedIndex();
        if (!indexesBeingCopied.add(index)) {
            done.run(new Status(RaftError.EBUSY, "That checkpoint is being copied"));
            return null;
        }
        try {
            return super.handleInstallSnapshot(request, done);
        } finally {
            indexesBeingCopied.remove(index);
        }
    }

    /**
     * Accepts entries which the checkpoint already covers. JRaft refuses them, since it no longer knows their terms. A
     * leader that does not know of the checkpoint, as after a repair, would then go further and further back for ever.
     */
    @Override
    public @Nullable Message handleAppendEntriesRequest(AppendEntriesRequest request, RpcRequestClosure done) {
        SnapshotMeta covered = checkpoints.covered();
        if (covered != null && request.getPrevLogIndex() < covered.getLastIncludedIndex()) {
            return super.handleAppendEntriesRequest(after(covered, request), done);
        }
        return super.handleAppendEntriesRequest(request, done);
    }

    /** What a checkpoint covers is committed, and so is the same in the log of any leader whose term is current. */
    private static AppendEntriesRequest after(SnapshotMeta covered, AppendEntriesRequest request) {
        List<EntryMeta> entries = request.getEntriesList();
        int known = (int) Math.min(entries.size(), covered.getLastIncludedIndex() - request.getPrevLogIndex());
        long knownBytes =
                entries.stream().limit(known).mapToLong(EntryMeta::getDataLen).sum();
        return request.toBuilder()
                .setPrevLogIndex(covered.getLastIncludedIndex())
                .setPrevLogTerm(covered.getLastIncludedTerm())
                .clearEntries()
                .addAllEntries(entries.subList(known, entries.size()))
                .setData(request.getData().substring((int) knownBytes))
                .build();
    }
}
