package dev.ordo.broker.recordjson;

/** How a record's bytes are shown. Each can be appended again without the change of a byte. */
public enum Encoding {
    /** Text where the bytes are valid UTF-8, else base64. */
    AUTO,
    BASE64,
    /** As {@link #AUTO}, but a value that is exactly one JSON value on one line is shown as {@code value_json}. */
    JSON
}
