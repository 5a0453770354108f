package dev.ordo.broker.recordjson;

import static dev.ordo.protocol.ProblemException.invalid;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.ordo.protocol.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Jackson's streaming parser over an array, giving values as the bytes that they are in that array. */
public final class JsonScanner {
    private static final JsonFactory JSON = JsonFactory.builder()
            // Positions in the input are only known while it is read as UTF-8.
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            // Field names are the users' data: they must not pile up in the JVM, nor fail because they collide.
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            // Numbers are never converted, so a long one costs no more than a long string.
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Limits.MAX_RECORD_BYTES)
                    .build())
            .build();

    /** The ends of Jackson's messages that speak of Jackson. */
    private static final Pattern PARSER_DETAIL =
            Pattern.compile("( \\(start marker| \\(for \\w+ starting|: enable `|, from `| \\(not recognized as).*");

    /** Reads one JSON value, starting at its first token and stopping at its last. */
    public interface Reading {
        void read(JsonScanner json) throws IOException;
    }

    /** As {@link Reading}, with a result. */
    public interface Parsing<T> {
        T parse(JsonScanner json) throws IOException;
    }

    private final JsonParser parser;
    private final byte[] text;
    private final int from;
    private final int to;

    private JsonScanner(JsonParser parser, byte[] text, int from, int to) {
        this.parser = parser;
        this.text = text;
        this.from = from;
        this.to = to;
    }

    /** Reads a range that must hold exactly one JSON value. */
    public static void scan(byte[] text, int from, int length, Reading reading) {
        read(text, from, length, json -> {
            reading.read(json);
            return json;
        });
    }

    /** As {@link #scan}, with a result. */
    public static <T> T read(byte[] text, int from, int length, Parsing<T> parsing) {
        // Jackson lets some malformed UTF-8 through, and it would be stored as if it were text.
        if (!TextBytes.isUtf8(text, from, length)) {
            throw invalid("the JSON is not valid UTF-8; convert it to UTF-8, and send binary data as base64");
        }
        try (JsonParser parser = JSON.createParser(text, from, length)) {
            if (parser.nextToken() == null) {
                throw invalid("expected JSON, but found nothing");
            }
            T result = parsing.parse(new JsonScanner(parser, text, from, from + length));
            if (parser.nextToken() != null) {
                throw invalid("more follows the JSON value" + where(parser.currentTokenLocation())
                        + "; send one value, or one a line as NDJSON");
            }
            return result;
        } catch (JsonProcessingException e) {
            if (TextBytes.find(text, from, from + length, '\0', '\0') < from + length) {
                throw invalid("the JSON holds NUL bytes, as UTF-16 does; convert it to UTF-8");
            }
            String cause = PARSER_DETAIL.matcher(e.getOriginalMessage()).replaceFirst("");
            throw invalid("malformed JSON" + where(e.getLocation()) + ": " + cause);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public JsonToken token() {
        return parser.currentToken();
    }

    /** Moves to the next element of an array, unless the array ends. */
    public boolean nextElement() throws IOException {
        return parser.nextToken() != JsonToken.END_ARRAY;
    }

    /** Moves to the value of an object's next field, and gives the field's name; null if the object ends. */
    public @Nullable String nextField() throws IOException {
        String name = parser.nextFieldName();
        if (name != null) {
            parser.nextToken();
        }
        return name;
    }

    /** The current string's text, or any other token as it is written. */
    public String text() throws IOException {
        return parser.getText();
    }

    void skipValue() throws IOException {
        parser.skipChildren();
    }

    /** Where the current token starts in the array. */
    int position() {
        return from + (int) parser.currentTokenLocation().getByteOffset();
    }

    /** Passes over the current value and gives it exactly as it is written. */
    void source(Slice into) throws IOException {
        int start = position();
        skipValue();
        source(start, into);
    }

    /** Gives what is written from {@code start} to the end of the current token. */
    void source(int start, Slice into) throws IOException {
        int end = token() == JsonToken.VALUE_STRING ? stringEnd() : position() + parser.getTextLength();
        into.set(text, start, end - start);
    }

    /**
     * Gives the UTF-8 of the current string. Without escapes, which is usual, that is a range of the input.
     *
     * @return false if it has none, because of a lone surrogate
     */
    boolean utf8(Slice into) throws IOException {
        int start = position() + 1;
        int stop = TextBytes.find(text, start, to, '"', '\\');
        if (stop < to && text[stop] == '"') {
            into.set(text, start, stop - start);
            return true;
        }
        CharBuffer chars = CharBuffer.wrap(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
        try {
            ByteBuffer bytes = StandardCharsets.UTF_8.newEncoder().encode(chars);
            into.set(bytes.array(), bytes.arrayOffset(), bytes.remaining());
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    /** An unfinished string ends with the input here; the parser objects when it moves on. */
    private int stringEnd() {
        int at = TextBytes.find(text, position() + 1, to, '"', '\\');
        while (at < to && text[at] == '\\') {
            at = TextBytes.find(text, at + 2, to, '"', '\\');
        }
        return Math.min(at + 1, to);
    }

    private static String where(@Nullable JsonLocation location) {
        if (location == null) {
            return "";
        }
        return (location.getLineNr() > 1 ? " at line " + location.getLineNr() + ", column " : " at column ")
                + location.getColumnNr();
    }
}
