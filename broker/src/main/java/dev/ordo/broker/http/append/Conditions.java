package dev.ordo.broker.http.append;

import static dev.ordo.protocol.ProblemException.invalid;

import com.fasterxml.jackson.core.JsonToken;
import dev.ordo.broker.http.exchange.Query;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.broker.recordjson.JsonScanner;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What must hold for a write to happen. A condition is a field of the body's {@code if}, or a query parameter such as
 * {@code if.epoch}. One that is not understood is refused, so that it never leaves a plain write behind.
 */
record Conditions(
        @Nullable Long nextOffset,
        @Nullable Long epoch,
        @Nullable UUID topicId) {
    static final String NEXT_OFFSET = "if.next_offset";
    static final String EPOCH = "if.epoch";
    static final String TOPIC_ID = "if.topic_id";
    static final Conditions NONE = new Conditions(null, null, null);

    private static final List<String> NAMES = List.of(NEXT_OFFSET, EPOCH, TOPIC_ID);
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** Those that the query states. */
    static Conditions of(Query query) {
        Conditions all = NONE;
        for (String name : NAMES) {
            String text = query.text(name);
            all = text == null ? all : all.with(name, text);
        }
        return all;
    }

    /** These, and those of the {@code if} at which the scanner is. */
    Conditions and(JsonScanner json) throws IOException {
        if (json.token() != JsonToken.START_OBJECT) {
            throw invalid("'if' must be an object, such as {\"next_offset\": 57}; for no condition, leave it out");
        }
        Conditions all = this;
        for (String field = json.nextField(); field != null; field = json.nextField()) {
            // A null is refused like any other word: it is what a script gets from a field that it misspelt.
            all = all.with("if." + field, json.text());
        }
        return all;
    }

    /** Checks what needs no log: that the path stands for the topic that is meant, and for one log where it must. */
    void check(Target target) {
        if (topicId != null && !topicId.equals(target.route().id())) {
            throw new ProblemException(
                    ErrorCode.TOPIC_RECREATED,
                    "topic '%s' has the id %s, not %s, so it was deleted and created again; start afresh with it"
                            .formatted(target.route().name(), target.route().id(), topicId));
        }
        if (needsLog()) {
            target.requireOneLog(nextOffset != null ? "offsets for 'if' to name" : "epoch for 'if' to name", "records");
            target.requireOneShard();
        }
    }

    /** Whether any of them is for a log to decide. */
    boolean needsLog() {
        return nextOffset != null || epoch != null;
    }

    private Conditions with(String name, String text) {
        return switch (name) {
            case NEXT_OFFSET -> new Conditions(once(name, nextOffset, number(name, text)), epoch, topicId);
            case EPOCH -> new Conditions(nextOffset, once(name, epoch, number(name, text)), topicId);
            case TOPIC_ID -> new Conditions(nextOffset, epoch, once(name, topicId, id(text)));
            default -> throw invalid("unknown field '" + name + "'; the conditions are " + String.join(", ", NAMES));
        };
    }

    private static <T> T once(String name, @Nullable T earlier, T value) {
        if (earlier != null) {
            throw invalid("'" + name + "' is repeated; give it once");
        }
        return value;
    }

    private static long number(String name, String text) {
        try {
            return Query.number(text, 0);
        } catch (ProblemException e) {
            throw invalid("'" + name + "' must be a whole number of 0 or more; for no condition, leave it out");
        }
    }

    private static UUID id(String text) {
        if (!ID.matcher(text).matches()) {
            throw invalid("'" + TOPIC_ID + "' must be the 'id' that describing the topic gives, a UUID");
        }
        return UUID.fromString(text);
    }
}
