package dev.ordo.broker.http.exchange;

import static dev.ordo.protocol.ProblemException.invalid;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.ProblemException;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request's query parameters. One that is unknown or repeated is refused, so that none is ever ignored. */
public final class Query {
    static final Query EMPTY = new Query(Map.of());

    /** Each character of a value stands for one byte, so that a key may be any bytes. */
    private final Map<String, List<String>> values;

    private Query(Map<String, List<String>> values) {
        this.values = values;
    }

    static Query parse(@Nullable String text, List<String> known) {
        if (text == null) {
            return EMPTY;
        }
        Map<String, List<String>> values;
        try {
            values = new QueryStringDecoder(text, ISO_8859_1, false, Integer.MAX_VALUE, true).parameters();
        } catch (IllegalArgumentException e) {
            throw invalid("the query has a '%' that two hex digits do not follow; write a percent sign as %25");
        }
        values.forEach((name, given) -> {
            if (!known.contains(name)) {
                throw invalid("unknown query parameter '%s'; this request takes %s"
                        .formatted(utf8(name), known.isEmpty() ? "none" : String.join(", ", known)));
            }
            if (given.size() > 1) {
                throw invalid("the query parameter '" + name + "' is repeated; give it once");
            }
        });
        return new Query(values);
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public byte @Nullable [] bytes(String name) {
        List<String> given = values.get(name);
        return given == null ? null : given.get(0).getBytes(ISO_8859_1);
    }

    public @Nullable String text(String name) {
        List<String> given = values.get(name);
        return given == null ? null : utf8(given.get(0));
    }

    /** Parses a parameter, and puts its name into whatever the parser objects. */
    public <T> T get(String name, Function<String, T> parser, T absent) {
        String text = text(name);
        try {
            return text == null ? absent : parser.apply(text);
        } catch (ProblemException e) {
            throw invalid("query parameter '" + name + "': " + e.problem().detail());
        }
    }

    public long number(String name, long min, long absent) {
        return get(name, text -> number(text, min), absent);
    }

    public <E extends Enum<E>> E choice(String name, E absent) {
        return get(name, text -> choice(text, absent.getDeclaringClass().getEnumConstants()), absent);
    }

    public static long number(String text, long min) {
        try {
            long number = Long.parseLong(text);
            if (number >= min) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Gets the same answer as a number that is too small.
        }
        throw invalid("'%s' is not a whole number of %d or more".formatted(text, min));
    }

    private static <E extends Enum<E>> E choice(String text, E[] choices) {
        for (E choice : choices) {
            if (choice.name().equalsIgnoreCase(text)) {
                return choice;
            }
        }
        throw invalid(
                "'%s' is not one of %s".formatted(text, Arrays.toString(choices).toLowerCase(Locale.ROOT)));
    }

    private static String utf8(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}
