package dev.ordo.protocol;

import java.util.regex.Pattern;

/** The rule for a topic's name, which makes it safe in a URL's path with no escaping. */
public final class TopicNames {
    private static final int MAX_LENGTH = 200;
    private static final Pattern VALID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]*");

    private TopicNames() {}

    /** Returns the name, or throws {@code invalid_request}. */
    public static String check(String name) {
        return check("topic", name);
    }

    static String check(String kind, String name) {
        if (name.length() > MAX_LENGTH) {
            throw ProblemException.invalid("a %s name has at most %d characters, and this one has %d"
                    .formatted(kind, MAX_LENGTH, name.length()));
        }
        if (!VALID.matcher(name).matches()) {
            throw ProblemException.invalid(
                    "'%s' is not a %s name; use letters, digits, '.', '_' and '-', and start with a letter or digit"
                            .formatted(name, kind));
        }
        return name;
    }
}
