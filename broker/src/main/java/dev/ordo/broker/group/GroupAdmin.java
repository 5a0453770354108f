package dev.ordo.broker.group;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.OffsetMove;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What an operator asks of a topic's groups: how far behind they are, and to move them. */
final class GroupAdmin {
    private final GroupTable table;
    private final Shards shards;

    GroupAdmin(GroupTable table, Shards shards) {
        this.table = table;
        this.shards = shards;
    }

    /** Of one group, or of all. */
    CompletableFuture<List<GroupStatus>> status(@Nullable String name, boolean withShards) {
        List<Group.Saved> groups;
        synchronized (table) {
            groups = table.groups().stream()
                    .filter(group -> name == null || group.name().equals(name))
                    .map(Group::save)
                    .toList();
        }
        if (groups.isEmpty()) {
            if (name != null) {
                throw new ProblemException(Problem.groupNotFound(name));
            }
            return completedFuture(List.of());
        }
        // Not on the event loop that brings the last bounds: there can be a thousand groups of a thousand shards.
        return shards.knownBounds()
                .thenApplyAsync(bounds -> groups.stream()
                        .map(group -> Lag.of(group, bounds, withShards))
                        .toList());
    }

    CompletableFuture<Message.Reply> reset(GroupCall.Reset call, Tenure tenure) {
        return shards.locate(call.to()).thenCompose(offsets -> {
            List<OffsetMove> moves = new ArrayList<>();
            synchronized (table) {
                Group group = table.groupOrEmpty(call.group());
                group.requireIdle();
                offsets.forEach((shard, offset) -> moves.add(
                        new OffsetMove(shard, group.claims().get(shard).committed(), offset)));
            }
            Message.Reply moved = new Message.Moved(moves);
            return call.dryRun()
                    ? completedFuture(moved)
                    : tenure.change(call.group(), new Step.Reset(call.group(), offsets))
                            .thenApply(reply -> reply instanceof Message.Failed ? reply : moved);
        });
    }
}
