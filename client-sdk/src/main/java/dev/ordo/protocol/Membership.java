package dev.ordo.protocol;

/**
 * One stay of one member in a consumer group.
 *
 * @param session drawn at random by a member that starts afresh, which voids all that it held under another
 */
public record Membership(String group, String member, long session) {
    public Membership {
        GroupNames.checkGroup(group);
        GroupNames.checkMember(member);
    }
}
