package dev.ordo.protocol;

import org.jspecify.annotations.Nullable;

/** The rules for the names of consumer groups and their members. Each check returns the name, or throws {@code invalid_request}. */
public final class GroupNames {
    private static final int MAX_MEMBER_LENGTH = 200;

    private GroupNames() {}

    /** A group's name stands in a path, so it follows the rule of a topic's. */
    public static String checkGroup(String name) {
        return TopicNames.check("group", name);
    }

    public static String checkMember(@Nullable String name) {
        if (name == null || name.isEmpty()) {
            throw ProblemException.invalid("'member' is missing; give each worker of the group a name of its own");
        }
        if (name.length() > MAX_MEMBER_LENGTH || name.codePoints().anyMatch(GroupNames::isUnprintable)) {
            throw ProblemException.invalid("a member's name has at most %d characters, and no control characters"
                    .formatted(MAX_MEMBER_LENGTH));
        }
        return name;
    }

    private static boolean isUnprintable(int codePoint) {
        return Character.isISOControl(codePoint) || Character.getType(codePoint) == Character.SURROGATE;
    }
}
