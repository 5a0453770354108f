package dev.ordo.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.google.protobuf.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A JRaft node that accepts entries which its checkpoint already covers. JRaft refuses them, since it no longer knows their
 * terms. A leader that does not know of the checkpoint, as after a repair, would then go further and further back for ever.
 */
class CheckpointedNode extends NodeImpl {
    private final Checkpoints checkpoints;

    CheckpointedNode(GroupSpec spec, Checkpoints checkpoints) {
        super(spec.name(), spec.self().peerId());
        this.checkpoints = checkpoints;
    }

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
