package dev.ordo.protocol;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations, sizes and times as people write them. Bad text is an {@code invalid_request} that shows the form. */
public final class Units {
    private record Unit(String suffix, long factor) {}

    private static final Pattern QUANTITY = Pattern.compile("([0-9]{1,18})([A-Za-z]*)");
    private static final List<Unit> DURATIONS = List.of(
            new Unit("d", 86_400_000),
            new Unit("h", 3_600_000),
            new Unit("m", 60_000),
            new Unit("s", 1_000),
            new Unit("ms", 1));
    private static final List<Unit> SIZES = List.of(
            new Unit("TiB", 1L << 40),
            new Unit("GiB", 1L << 30),
            new Unit("MiB", 1L << 20),
            new Unit("KiB", 1L << 10),
            new Unit("", 1),
            new Unit("B", 1));

    private Units() {}

    /** Reads {@code 500ms}, {@code 30s}, {@code 5m}, {@code 2h}, {@code 7d}, or a bare {@code 0}. */
    public static Duration parseDuration(String text) {
        return text.equals("0")
                ? Duration.ZERO
                : Duration.ofMillis(parse(text, DURATIONS, "a duration; write it like 500ms, 30s, 5m, 2h or 7d"));
    }

    public static String formatDuration(Duration duration) {
        return duration.isZero() ? "0s" : format(duration.toMillis(), DURATIONS);
    }

    /** Reads a number of bytes, or one of {@code KiB}, {@code MiB}, {@code GiB} or {@code TiB}. */
    public static long parseSize(String text) {
        return parse(text, SIZES, "a size; write a number of bytes, or like 64KiB, 1MiB or 10GiB");
    }

    public static String formatSize(long bytes) {
        return bytes == 0 ? "0" : format(bytes, SIZES);
    }

    /** Reads RFC 3339 or epoch milliseconds, and gives epoch milliseconds. */
    public static long parseTime(String text) {
        try {
            return text.matches("[0-9]{1,18}")
                    ? Long.parseLong(text)
                    : OffsetDateTime.parse(text).toInstant().toEpochMilli();
        } catch (DateTimeParseException | ArithmeticException e) {
            throw ProblemException.invalid(
                    "'%s' is not a time; write it like 2030-01-31T09:00:00Z, or as epoch milliseconds".formatted(text));
        }
    }

    private static long parse(String text, List<Unit> units, String expected) {
        Matcher quantity = QUANTITY.matcher(text);
        if (quantity.matches()) {
            long number = Long.parseLong(quantity.group(1));
            for (Unit unit : units) {
                if (unit.suffix().equals(quantity.group(2)) && number <= Long.MAX_VALUE / unit.factor()) {
                    return number * unit.factor();
                }
            }
        }
        throw ProblemException.invalid("'%s' is not %s".formatted(text, expected));
    }

    private static String format(long amount, List<Unit> units) {
        Unit largest = units.stream()
                .filter(unit -> amount % unit.factor() == 0)
                .findFirst()
                .orElseThrow();
        return amount / largest.factor() + largest.suffix();
    }
}
