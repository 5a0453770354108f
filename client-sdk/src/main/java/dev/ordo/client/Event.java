package dev.ordo.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.Header;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record to be written. A null key or value differs from an empty one.
 *
 * <p>Arrays are not copied here. They are copied into a batch by {@code send} or {@code append}, and may be reused once
 * that returns. Text is stored as UTF-8.
 */
public final class Event {
    private final byte @Nullable [] key;
    private final byte @Nullable [] value;
    private final List<Header> headers;

    private Event(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
        this.key = key;
        this.value = value;
        this.headers = headers;
    }

    /** Text with no key. */
    public static Event of(@Nullable String value) {
        return of(null, value);
    }

    /** Text with a key, which picks its shard. */
    public static Event of(@Nullable String key, @Nullable String value) {
        return of(utf8("key", key), utf8("value", value));
    }

    /** Bytes with no key. */
    public static Event of(byte @Nullable [] value) {
        return of(null, value);
    }

    /** Bytes with a key, which picks their shard. */
    public static Event of(byte @Nullable [] key, byte @Nullable [] value) {
        return new Event(key, value, List.of());
    }

    /** Bytes with a key and headers. Headers keep their order, and names may repeat. */
    public static Event of(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
        List<Header> copy = List.copyOf(headers);
        copy.forEach(header -> requireWellFormed("header name", header.name()));
        return new Event(key, value, copy);
    }

    /** This event with one more header, after those that it has. */
    public Event withHeader(String name, @Nullable String text) {
        return withHeader(name, utf8("header value", text));
    }

    /** This event with one more header, after those that it has. */
    public Event withHeader(String name, byte @Nullable [] bytes) {
        List<Header> more = new ArrayList<>(headers);
        more.add(new Header(name, bytes));
        return of(key, value, more);
    }

    /** The key itself, not a copy. */
    public byte @Nullable [] key() {
        return key;
    }

    /** The value itself, not a copy. */
    public byte @Nullable [] value() {
        return value;
    }

    /** The headers, in order. */
    public List<Header> headers() {
        return headers;
    }

    private static byte @Nullable [] utf8(String part, @Nullable String text) {
        if (text == null) {
            return null;
        }
        requireWellFormed(part, text);
        return text.getBytes(UTF_8);
    }

    /** Java would encode half a surrogate pair as a question mark, and the record would not be the one that was sent. */
    private static void requireWellFormed(String part, String text) {
        int index = 0;
        while (index < text.length()) {
            int codePoint = text.codePointAt(index);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                String detail =
                        "the %s has a lone surrogate at index %d, which UTF-8 cannot hold; mend the text or send bytes";
                throw OrdoException.refused(detail.formatted(part, index));
            }
            index += Character.charCount(codePoint);
        }
    }
}
