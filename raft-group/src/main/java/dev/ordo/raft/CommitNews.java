package dev.ordo.raft;

import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Has a follower apply small entries many at a time. Waking its apply thread costs more than applying one, and nobody
 * reads from it. So it learns what is committed only once enough has arrived, or else with the next heartbeat.
 */
final class CommitNews {
    static final int ENOUGH_BYTES = 32 << 10;
    private static final int BYTES_PER_ENTRY = 256;

    private final AtomicInteger bytesSinceNews = new AtomicInteger();

    /** The request, perhaps with a lower commit index, which is always safe. */
    AppendEntriesRequest rationed(AppendEntriesRequest request) {
        int bytes = request.getData().size() + BYTES_PER_ENTRY * request.getEntriesCount();
        if (bytes > 0 && bytesSinceNews.addAndGet(bytes) < ENOUGH_BYTES) {
            return request.toBuilder().setCommittedIndex(0).build();
        }
        bytesSinceNews.set(0);
        return request;
    }
}
