package dev.ordo.broker.group;

import static java.util.Objects.requireNonNull;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall.Poll;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.ProblemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** When each member's lease ends, by one leader's monotonic clock. The next leader starts them all anew. */
final class Leases {
    /** A poll is heard from again within this time, unless the broker that serves it has failed. */
    static final Duration POLL_SILENCE = Duration.ofSeconds(10);

    /** What a member may need to notice that its coordinator has changed. */
    static final Duration GRACE = Duration.ofSeconds(3);

    private static final class Lease {
        long endNanos;

        @Nullable
        Poll poll;
        /** Its end is on the way to the log, so a renewal would promise what the next entry takes away. */
        boolean ending;
    }

    private Map<Membership, Lease> leases = new HashMap<>();

    /** False if it is too late. Throws {@code lease_lost} for a poll that is not the member's latest. */
    boolean renew(Membership who, Duration length, @Nullable Poll poll, long nowNanos) {
        Lease lease = leases.computeIfAbsent(who, unknown -> new Lease());
        if (lease.ending) {
            return false;
        }
        if (poll != null && isOver(poll, lease.poll)) {
            throw new ProblemException(
                    ErrorCode.LEASE_LOST,
                    "member '%s' has begun another poll; poll one at a time, and give each worker its own name"
                            .formatted(who.member()));
        }
        boolean polling = poll != null && poll.stage() != Poll.Stage.ANSWERED;
        lease.poll = poll;
        lease.endNanos = nowNanos + length.toNanos() + (polling ? POLL_SILENCE.toNanos() : 0);
        return true;
    }

    /** The members whose leases have ended since the last call. Each must be made to leave, and then {@link #forget}. */
    List<Membership> end(Collection<Group> groups, long nowNanos) {
        Map<Membership, Lease> live = new HashMap<>();
        List<Membership> ended = new ArrayList<>();
        for (Group group : groups) {
            for (Group.Member member : group.members()) {
                Membership who = new Membership(group.name(), member.name(), member.session());
                if (!leases.containsKey(who)) {
                    renew(who, member.lease().plus(GRACE), null, nowNanos);
                }
                Lease lease = requireNonNull(leases.get(who));
                if (!lease.ending && nowNanos - lease.endNanos >= 0) {
                    lease.ending = true;
                    ended.add(who);
                }
                live.put(who, lease);
            }
        }
        // One that is ending stays even so, or its member could join again just before the entry that removes it.
        leases.forEach((who, lease) -> {
            if (lease.ending) {
                live.put(who, lease);
            }
        });
        leases = live;
        return ended;
    }

    void forget(Membership who) {
        leases.remove(who);
    }

    private static boolean isOver(Poll poll, @Nullable Poll latest) {
        if (latest == null) {
            return false;
        }
        return latest.id() == poll.id()
                ? latest.stage() == Poll.Stage.ANSWERED && poll.stage() != Poll.Stage.ANSWERED
                : poll.stage() != Poll.Stage.OPENING;
    }
}
