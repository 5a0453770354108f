package dev.ordo.broker.group;

import org.jspecify.annotations.Nullable;

/**
 * A group's place in one shard.
 *
 * @param committed moves back only by a reset
 * @param owner the one member that may read and commit
 * @param grant the generation in which the owner got the shard
 * @param heir who should own it. The owner keeps it until it syncs, leaves or loses its lease
 */
record Claim(
        @Nullable Long committed,
        @Nullable String owner,
        long grant,
        @Nullable String heir) {
    static final Claim NONE = new Claim(null, null, 0, null);

    boolean isOwnedBy(String member) {
        return member.equals(owner);
    }

    boolean isToBeGivenUpBy(String member) {
        return isOwnedBy(member) && !member.equals(heir);
    }

    boolean isFreeFor(String member) {
        return owner == null && member.equals(heir);
    }

    boolean isBefore(long offset) {
        return committed == null || committed < offset;
    }

    Claim committedAt(long offset) {
        return new Claim(offset, owner, grant, heir);
    }

    Claim grantedTo(String member, long generation) {
        return new Claim(committed, member, generation, heir);
    }

    Claim released() {
        return new Claim(committed, null, 0, heir);
    }

    Claim boundFor(@Nullable String member) {
        return new Claim(committed, owner, grant, member);
    }
}
