package dev.ordo.raft;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class FollowerFeedTest {
    private static final long LAST_INDEX = 100;

    private final FollowerFeed feed = new FollowerFeed();
    private final long start = System.nanoTime();
    private long now = start;

    @Test
    void aFollowerThatAnswersAndStaysBehindIsStarved() {
        assertThat(isBrokenAfterBeats(second -> holding(7))).isTrue();
    }

    @Test
    void soIsOneWhoseHeartbeatsHaveEndedButNotUnderANewLeader() {
        now += FollowerFeed.BROKEN_NANOS + 1;

        assertThat(feed.isBroken(start, now)).isTrue();
        assertThat(feed.isBroken(now - 1, now)).isFalse();
    }

    @Test
    void oneThatIsIdleSlowAwayOrCopyingIsNot() {
        assertThat(isBrokenAfterBeats(second -> holding(LAST_INDEX))).isFalse();
        assertThat(isBrokenAfterBeats(second -> holding(second / 10))).isFalse();
        assertThat(isBrokenAfterBeats(second -> null)).isFalse();
        feed.checkpointSent();
        assertThat(isBrokenAfterBeats(second -> holding(7))).isFalse();
    }

    private boolean isBrokenAfterBeats(IntFunction<AppendEntriesResponse> answer) {
        for (int second = 0; second < 60; second++) {
            now += TimeUnit.SECONDS.toNanos(1);
            feed.beat(answer.apply(second), LAST_INDEX, now);
        }
        return feed.isBroken(start, now);
    }

    private static AppendEntriesResponse holding(long index) {
        return AppendEntriesResponse.newBuilder()
                .setTerm(1)
                .setSuccess(true)
                .setLastLogIndex(index)
                .build();
    }
}
