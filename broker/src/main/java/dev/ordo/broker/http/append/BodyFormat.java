package dev.ordo.broker.http.append;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a body is cut into records. It is never guessed: a wrong guess would store the wrong records for good. */
enum BodyFormat {
    JSON,
    NDJSON,
    LINES,
    RAW;

    private static final Set<String> UTF8_CHARSETS = Set.of("utf-8", "utf8", "us-ascii", "ascii");

    static BodyFormat of(@Nullable String contentType) {
        if (contentType == null) {
            throw unsupported("the request has no Content-Type");
        }
        String[] parts = contentType.toLowerCase(Locale.ROOT).split(";", -1);
        BodyFormat format = switch (parts[0].strip()) {
            case "application/json" -> JSON;
            case "application/x-ndjson" -> NDJSON;
            case "text/plain" -> LINES;
            case "application/octet-stream" -> RAW;
            case "application/x-www-form-urlencoded" ->
                throw unsupported("the body is labelled as a form, which is curl's default");
            default -> throw unsupported("'Content-Type: " + contentType + "' is not supported");
        };
        for (int i = 1; i < parts.length && format != RAW; i++) {
            String[] parameter = parts[i].split("=", 2);
            if (parameter.length == 2 && parameter[0].strip().equals("charset")) {
                requireUtf8(parameter[1].strip().replace("\"", ""));
            }
        }
        return format;
    }

    private static void requireUtf8(String charset) {
        if (!UTF8_CHARSETS.contains(charset)) {
            throw new ProblemException(
                    ErrorCode.UNSUPPORTED_MEDIA_TYPE,
                    "the charset '" + charset + "' is not supported; convert the body to UTF-8 and send charset=utf-8");
        }
    }

    private static ProblemException unsupported(String cause) {
        return new ProblemException(
                ErrorCode.UNSUPPORTED_MEDIA_TYPE,
                cause + "; send the header 'Content-Type: application/json' for records or an array of values,"
                        + " 'Content-Type: text/plain' or 'Content-Type: application/x-ndjson' for a record a line,"
                        + " or 'Content-Type: application/octet-stream' for one record");
    }
}
