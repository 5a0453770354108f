package dev.ordo.broker.http.append;

import static dev.ordo.protocol.ProblemException.invalid;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.IdempotencyKey;
import dev.ordo.protocol.Utf8;
import io.vertx.core.MultiMap;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code Idempotency-Key} header. Some clients write it bare and some as a quoted string, and both mean one key. */
final class IdempotencyHeader {
    static final String NAME = "Idempotency-Key";

    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]|\\\\[\"\\\\])*+\"");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");

    private IdempotencyHeader() {}

    /** The key, or null if the request has none. */
    static @Nullable String read(MultiMap headers) {
        if (!headers.contains(NAME)) {
            return null;
        }
        List<String> given = headers.getAll(NAME);
        if (given.size() > 1) {
            throw invalid("the " + NAME + " header is repeated; give it once");
        }
        // Each character of a header stands for one byte.
        byte[] bytes = unquote(given.get(0)).getBytes(ISO_8859_1);
        if (!Utf8.isValid(bytes, 0, bytes.length)) {
            throw invalid("the " + NAME + " header is not UTF-8; a UUID will do");
        }
        String key = new String(bytes, UTF_8);
        IdempotencyKey.check(key);
        return key;
    }

    private static String unquote(String value) {
        if (!value.startsWith("\"")) {
            return value;
        }
        if (!QUOTED.matcher(value).matches()) {
            throw invalid("the " + NAME + " header starts with a quote but is not one quoted string;"
                    + " close the quote, and write a quote or backslash inside it as \\\" or \\\\");
        }
        return ESCAPE.matcher(value.substring(1, value.length() - 1)).replaceAll("$1");
    }
}
