package dev.ordo.broker.group;

import static java.util.Objects.requireNonNull;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message.Renewed.Standing;
import dev.ordo.protocol.ProblemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One consumer group: its members, who owns each shard, and how far each is committed. A shard changes hands in two
 * steps, each at a member's own sync, so it never has two owners. A method that throws has changed nothing.
 */
final class Group {
    /** Its generation is that in which its shards last changed. */
    record Member(String name, long session, Duration lease, long generation) {}

    record Saved(
            String name,
            List<Member> members,
            List<Claim> claims,
            @Nullable List<Long> firstTails) {}

    private final String name;
    /** Oldest first. */
    private final Map<String, Member> members = new LinkedHashMap<>();

    private final List<Claim> claims;

    /**
     * The tails as the first member that starts from the latest found them. Were each to look for itself, a shard that
     * moved before its first commit would skip what came in between. They outlast the members, for one that comes back.
     */
    private @Nullable List<Long> firstTails;

    Group(String name, int shards) {
        this(new Saved(name, List.of(), Collections.nCopies(shards, Claim.NONE), null));
    }

    Group(Saved saved) {
        name = saved.name();
        saved.members().forEach(member -> members.put(member.name(), member));
        claims = new ArrayList<>(saved.claims());
        firstTails = saved.firstTails();
    }

    /** A copy that later changes leave alone. */
    Saved save() {
        return new Saved(name, List.copyOf(members.values()), List.copyOf(claims), firstTails);
    }

    String name() {
        return name;
    }

    Collection<Member> members() {
        return members.values();
    }

    boolean hasMemberNamed(String member) {
        return members.containsKey(member);
    }

    /** Null unless it is a member under this very session. */
    @Nullable
    Member member(Membership who) {
        Member member = members.get(who.member());
        return member != null && member.session() == who.session() ? member : null;
    }

    List<Claim> claims() {
        return Collections.unmodifiableList(claims);
    }

    /** Where a new owner starts, or null for the shard's first record. */
    @Nullable
    Long startOf(int shard, boolean fromLatest) {
        Long committed = claims.get(shard).committed();
        return committed == null && fromLatest && firstTails != null ? firstTails.get(shard) : committed;
    }

    boolean needsTails(boolean afresh) {
        return (firstTails == null || startsOver(afresh))
                && claims.stream().anyMatch(claim -> claim.committed() == null);
    }

    Standing standing(Membership who, long generation) {
        Member member = member(who);
        if (member == null) {
            return Standing.LOST;
        }
        return member.generation() == generation && isSettled(member.name()) ? Standing.SETTLED : Standing.DUE;
    }

    /** Whether {@link #sync} would change nothing. */
    boolean isInSync(Membership who, Duration lease) {
        Member member = member(who);
        return member != null && member.lease().equals(lease) && isSettled(member.name());
    }

    /** The generation must be above all that were used before. */
    void sync(Step.Sync sync, long generation) {
        String joiner = sync.who().member();
        Member known = member(sync.who());
        boolean isNewName = !hasMemberNamed(joiner);
        if (known == null && !isNewName && !sync.afresh()) {
            throw new ProblemException(
                    ErrorCode.LEASE_LOST,
                    "member '%s' has started afresh since, and this one can only do the same; if two workers share that name, give each its own"
                            .formatted(joiner));
        }
        // A member from the latest brings no tails if the last one left while its step was under way.
        boolean keepsTails = sync.terms().fromLatest() && sync.tails() == null;
        if (firstTails == null || (startsOver(sync.afresh()) && !keepsTails)) {
            firstTails = sync.tails();
        }
        boolean changes = known == null || !isSettled(joiner);
        members.put(
                joiner,
                new Member(
                        joiner,
                        sync.who().session(),
                        sync.terms().lease(),
                        changes ? generation : requireNonNull(known).generation()));
        if (isNewName) {
            rebalance();
        }
        claims.replaceAll(claim -> {
            if (claim.isToBeGivenUpBy(joiner)) {
                return claim.released();
            }
            boolean granted = claim.isFreeFor(joiner) || (known == null && claim.isOwnedBy(joiner));
            return granted ? claim.grantedTo(joiner, generation) : claim;
        });
    }

    void leave(GroupCall.Leave leave) {
        Member member = members.get(leave.member());
        if (member == null || (leave.session() != null && leave.session() != member.session())) {
            return;
        }
        members.remove(member.name());
        if (members.isEmpty()) {
            claims.replaceAll(claim -> claim.released().boundFor(null));
        } else {
            claims.replaceAll(claim -> claim.isOwnedBy(member.name()) ? claim.released() : claim);
            rebalance();
        }
    }

    boolean isAdvancedBy(GroupCall.Commit commit) {
        return commit.offsets().entrySet().stream()
                .anyMatch(offset -> claims.get(offset.getKey()).isBefore(offset.getValue()));
    }

    void commit(GroupCall.Commit commit) {
        Membership who = commit.who();
        boolean isMember = member(who) != null;
        Map<Integer, Claim> advanced = new LinkedHashMap<>();
        commit.offsets().forEach((shard, offset) -> {
            Claim claim = claims.get(shard);
            if (claim.isBefore(offset)) {
                if (isMember && claim.isOwnedBy(who.member()) && claim.grant() <= commit.generation()) {
                    advanced.put(shard, claim.committedAt(offset));
                } else if (offset > 0) {
                    throw leaseLost(who);
                }
            }
        });
        advanced.forEach(claims::set);
    }

    void reset(Map<Integer, Long> offsets) {
        requireIdle();
        offsets.forEach((shard, offset) -> claims.set(shard, claims.get(shard).committedAt(offset)));
    }

    void requireIdle() {
        if (!members.isEmpty()) {
            throw new ProblemException(
                    ErrorCode.GROUP_ACTIVE,
                    "group '%s' has live members (%d, such as '%s'); have them leave, or wait for their leases to end"
                            .formatted(
                                    name,
                                    members.size(),
                                    members.keySet().iterator().next()));
        }
    }

    static ProblemException leaseLost(Membership who) {
        return new ProblemException(
                ErrorCode.LEASE_LOST,
                "member '%s' has lost a shard since it read these records, and nothing was committed; poll on, but only the shards that changed hands are read again"
                        .formatted(who.member()));
    }

    private boolean startsOver(boolean afresh) {
        return afresh && members.isEmpty();
    }

    private boolean isSettled(String member) {
        return claims.stream().noneMatch(claim -> claim.isToBeGivenUpBy(member) || claim.isFreeFor(member));
    }

    private void rebalance() {
        List<@Nullable String> owners = new ArrayList<>();
        claims.forEach(claim -> owners.add(claim.owner()));
        List<String> heirs = Assignor.assign(members.keySet(), owners);
        for (int shard = 0; shard < claims.size(); shard++) {
            claims.set(shard, claims.get(shard).boundFor(heirs.get(shard)));
        }
    }
}
