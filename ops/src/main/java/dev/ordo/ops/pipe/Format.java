package dev.ordo.ops.pipe;

import java.util.Locale;

/** How records look in a file or a pipe. */
enum Format {
    /** A value on each line. */
    LINES,
    /** A whole record on each line, in the JSON of the HTTP API. */
    JSONL,
    /** Bytes with nothing added or removed: all input is one value, and output is the values end to end. */
    RAW;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
