package dev.ordo.broker.group;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.Message;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Sets a group's committed offsets against the bounds of its shards. */
final class Lag {
    private Lag() {}

    /** The bounds must be the younger of the two, or a commit could lie beyond its shard's tail. */
    static GroupStatus of(Group.Saved group, Map<Integer, Optional<Message.Bounds>> bounds, boolean withShards) {
        List<GroupStatus.Shard> shards = IntStream.range(0, group.claims().size())
                .mapToObj(shard -> of(group, shard, bounds.getOrDefault(shard, Optional.empty())))
                .toList();
        List<Long> lags = shards.stream()
                .map(GroupStatus.Shard::lag)
                .filter(Objects::nonNull)
                .toList();
        return new GroupStatus(
                group.name(),
                group.members().stream().map(Group.Member::name).toList(),
                lags.size() < shards.size()
                        ? null
                        : lags.stream().mapToLong(Long::longValue).sum(),
                shards.stream().anyMatch(GroupStatus.Shard::overtaken),
                withShards ? shards : null);
    }

    private static GroupStatus.Shard of(Group.Saved group, int shard, Optional<Message.Bounds> known) {
        Claim claim = group.claims().get(shard);
        if (known.isEmpty()) {
            return new GroupStatus.Shard(shard, claim.owner(), claim.committed(), null, null, null, false);
        }
        Message.Bounds bounds = known.get();
        long start = group.firstTails() == null || group.members().isEmpty()
                ? bounds.startOffset()
                : group.firstTails().get(shard);
        long position = requireNonNullElse(claim.committed(), start);
        return new GroupStatus.Shard(
                shard,
                claim.owner(),
                claim.committed(),
                bounds.startOffset(),
                bounds.nextOffset(),
                bounds.nextOffset() - position,
                position < bounds.startOffset());
    }
}
