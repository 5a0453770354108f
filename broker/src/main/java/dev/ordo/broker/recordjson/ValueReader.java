package dev.ordo.broker.recordjson;

import static dev.ordo.protocol.ProblemException.invalid;

import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record of any JSON value, exactly as it is written, and takes the key from one of its top-level fields if
 * asked to: a string's text, a number or boolean as written, and no key for null.
 */
public final class ValueReader {
    private final @Nullable String keyField;

    public ValueReader(@Nullable String keyField) {
        this.keyField = keyField;
    }

    /** The whole range, such as a line, becomes the value. It must be one JSON value. */
    public void read(byte[] text, int from, int length, RecordFields into) {
        JsonScanner.scan(text, from, length, json -> read(json, into));
        into.value().set(text, from, length);
    }

    /** Reads the value that starts at the scanner's token. If its key is refused, the scanner is still past it. */
    public void read(JsonScanner json, RecordFields into) throws IOException {
        into.clear();
        if (keyField == null) {
            json.source(into.value());
            return;
        }
        if (json.token() != JsonToken.START_OBJECT) {
            json.skipValue();
            throw invalid("the value is not an object, so it has no key field '" + keyField + "'");
        }
        int start = json.position();
        // A missing field is refused: were it a record with no key, a misspelt name would go unnoticed.
        String trouble = "is missing; check its name, or set it to null for no key";
        boolean seen = false;
        for (String field = json.nextField(); field != null; field = json.nextField()) {
            if (field.equals(keyField)) {
                trouble = seen ? "is repeated; give it once" : readKey(json, into.key());
                seen = true;
            }
            json.skipValue();
        }
        if (trouble != null) {
            throw invalid("the key field '" + keyField + "' " + trouble);
        }
        json.source(start, into.value());
    }

    /** Returns what is wrong with the key, if anything is. */
    private static @Nullable String readKey(JsonScanner json, Slice into) throws IOException {
        switch (json.token()) {
            case START_OBJECT, START_ARRAY -> {
                return "must be a string, a number, a boolean or null";
            }
            case VALUE_STRING -> {
                if (!json.utf8(into)) {
                    return "holds a lone surrogate, which has no UTF-8";
                }
            }
            case VALUE_NULL -> into.clear();
            default -> json.source(into);
        }
        return null;
    }
}
