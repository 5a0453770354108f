package dev.ordo.ops.pipe;

import dev.ordo.ops.terminal.Failure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How {@code ordo produce} turns its input into records. */
final class InputOptions {
    enum OnInvalid {
        FAIL,
        SKIP
    }

    @Option(
            names = "--format",
            paramLabel = "lines|jsonl|raw",
            description = "lines (default): a value a line. jsonl: a record a line, as consume prints it."
                    + " raw: all input is one value.")
    Format format = Format.LINES;

    @Option(names = "--key", paramLabel = "KEY", description = "The key of every record.")
    @Nullable
    String key;

    @Option(names = "--key-field", paramLabel = "FIELD", description = "Values are JSON objects, keyed by this field.")
    @Nullable
    String keyField;

    @Option(
            names = "--on-invalid",
            paramLabel = "fail|skip",
            description = "At a line that is malformed or too long: stop (default), or name it and go on.")
    OnInvalid onInvalid = OnInvalid.FAIL;

    void check() {
        if (key != null && keyField != null) {
            throw Failure.usage("give --key or --key-field, not both");
        }
        if (format == Format.JSONL && (key != null || keyField != null)) {
            throw Failure.usage("with --format jsonl each line is a whole record, key included;"
                    + " to store your own JSON lines under a key, leave --format out");
        }
        if (format == Format.RAW && skipsInvalid()) {
            throw Failure.usage("raw input has no lines to skip: leave --on-invalid out");
        }
        requireDecoded("--key", key);
        requireDecoded("--key-field", keyField);
    }

    boolean skipsInvalid() {
        return onInvalid == OnInvalid.SKIP;
    }

    /** Java puts U+FFFD for the bytes of an argument that it cannot decode, which would make different keys equal. */
    static void requireDecoded(String option, @Nullable String text) {
        if (text != null && text.indexOf('\uFFFD') >= 0) {
            throw Failure.usage(
                    option + " has bytes that are not text in this locale: give it as UTF-8, with" + " LC_ALL=C.UTF-8");
        }
    }
}
