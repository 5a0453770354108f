package dev.ordo.ops.pipe;

import dev.ordo.protocol.GroupStatus;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;

/**
 * When a member that does not follow is done: once its share of the shards is committed up to where they ended at its
 * start. Until shards have stopped moving, any of them may yet become its share.
 *
 * @param tails by shard
 */
record GroupGoal(String member, List<Long> tails) {
    /** The shards that the group has not yet committed up to their tails. */
    List<GroupStatus.Shard> behind(GroupStatus status) {
        return shards(status).stream()
                .filter(shard -> shard.nextOffset() == null
                        || shard.lag() == null
                        || shard.nextOffset() - shard.lag() < tails.get(shard.shard()))
                .toList();
    }

    boolean isReached(GroupStatus status) {
        List<GroupStatus.Shard> behind = behind(status);
        return behind.isEmpty()
                || (isSettled(status) && behind.stream().noneMatch(shard -> member.equals(shard.member())));
    }

    /** Shares are even and sticky, so shards move exactly while one has no owner or the shares differ by two. */
    private boolean isSettled(GroupStatus status) {
        IntSummaryStatistics shares = status.members().stream()
                .mapToInt(name -> (int) shards(status).stream()
                        .filter(shard -> name.equals(shard.member()))
                        .count())
                .summaryStatistics();
        return status.members().contains(member)
                && shares.getSum() == tails.size()
                && shares.getMax() - shares.getMin() <= 1;
    }

    private static List<GroupStatus.Shard> shards(GroupStatus status) {
        return Objects.requireNonNull(status.shards());
    }
}
