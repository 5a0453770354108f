package dev.ordo.client;

import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.GroupNames;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.OffsetMove;
import dev.ordo.protocol.ResetTo;
import java.util.List;

/** A topic's consumer group, for whoever operates it. To read as one of its members, use {@link Topic#join}. */
public final class Group {
    private final CoordinatorLink coordinator;
    private final String name;
    private final Failures failures;

    Group(CoordinatorLink coordinator, String name, Failures failures) {
        this.coordinator = coordinator;
        this.name = OrdoException.typed(() -> GroupNames.checkGroup(name));
        this.failures = failures;
    }

    /** Its members, and its place and lag in each shard. Fails with {@code group_not_found} if it was never used. */
    public GroupStatus status() {
        return failures.await(coordinator.ask(new GroupCall.Inspect(name), Message.Groups.class))
                .groups()
                .get(0);
    }

    /** Moves its committed offsets, and creates it if need be. Fails with {@code group_active} while it has a live member. */
    public List<OffsetMove> reset(ResetTo to) {
        return failures.awaitWrite(coordinator.change(new GroupCall.Reset(name, to, false), Message.Moved.class))
                .shards();
    }

    /** What {@link #reset} would do. */
    public List<OffsetMove> previewReset(ResetTo to) {
        return failures.await(coordinator.ask(new GroupCall.Reset(name, to, true), Message.Moved.class))
                .shards();
    }

    /** Forgets it and its committed offsets. Fails with {@code group_active} while it has a live member. */
    public void delete() {
        // The call itself succeeds for a group that is gone, so that it can be retried.
        status();
        failures.awaitWrite(coordinator.change(new GroupCall.Delete(name), Message.Done.class));
    }
}
