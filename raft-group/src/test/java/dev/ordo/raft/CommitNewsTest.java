package dev.ordo.raft;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.google.protobuf.ByteString;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CommitNewsTest {
    private static final AppendEntriesRequest HEARTBEAT = AppendEntriesRequest.newBuilder()
            .setGroupId("group")
            .setServerId("leader")
            .setPeerId("follower")
            .setTerm(2)
            .setPrevLogTerm(2)
            .setPrevLogIndex(9)
            .setCommittedIndex(9)
            .build();

    private final CommitNews news = new CommitNews();

    @Test
    void aSmallEntryLosesItsCommitIndexAndNothingElse() {
        AppendEntriesRequest small = entry(100);

        assertThat(news.rationed(small))
                .isEqualTo(small.toBuilder().setCommittedIndex(0).build());
    }

    @Test
    void heartbeatsAndLargeEntriesAlwaysBringTheNews() {
        news.rationed(entry(100));

        assertThat(news.rationed(HEARTBEAT).getCommittedIndex()).isEqualTo(9);
        assertThat(news.rationed(entry(CommitNews.ENOUGH_BYTES)).getCommittedIndex())
                .isEqualTo(9);
    }

    @Test
    void evenEmptyEntriesCannotPileUp() {
        assertThat(IntStream.rangeClosed(1, 300)
                        .filter(n -> news.rationed(entry(0)).getCommittedIndex() > 0))
                .containsExactly(128, 256);
    }

    private static AppendEntriesRequest entry(int bytes) {
        return HEARTBEAT.toBuilder()
                .addEntries(EntryMeta.newBuilder()
                        .setTerm(2)
                        .setType(EntryType.ENTRY_TYPE_DATA)
                        .setDataLen(bytes))
                .setData(ByteString.copyFrom(new byte[bytes]))
                .build();
    }
}
