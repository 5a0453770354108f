package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Response;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The three forms in which records are read. */
enum Media {
    PAGE(Response.JSON, ','),
    /** Without the charset, some clients would take any {@code text} type for Latin-1. */
    EVENTS("text/event-stream; charset=utf-8", ','),
    LINES("application/x-ndjson", '\n');

    private static final Pattern QUALITY = Pattern.compile(";\\s*q\\s*=\\s*([01]?\\.[0-9]+|[01])");

    private final String contentType;
    private final char separator;

    Media(String contentType, char separator) {
        this.contentType = contentType;
        this.separator = separator;
    }

    /**
     * The form that a request's {@code Accept} ranks highest. A stream must be named, or a client that takes anything
     * would wait for ever for its end. Among equals a name beats a wildcard, and then the first wins.
     */
    static Media acceptedBy(HttpServerRequest request) {
        Media best = PAGE;
        double bestRank = 0;
        for (String header : request.headers().getAll(HttpHeaders.ACCEPT)) {
            for (String range : header.toLowerCase(Locale.ROOT).split(",", -1)) {
                String type = range.split(";", -1)[0].strip();
                Media media = covering(type);
                Matcher quality = QUALITY.matcher(range);
                double rank = (quality.find() ? Double.parseDouble(quality.group(1)) : 1)
                        * (type.endsWith("*") ? Math.nextDown(1f) : 1);
                if (media != null && rank > bestRank) {
                    best = media;
                    bestRank = rank;
                }
            }
        }
        return best;
    }

    String contentType() {
        return contentType;
    }

    /** What follows each printed record. */
    char separator() {
        return separator;
    }

    private static @Nullable Media covering(String type) {
        return switch (type) {
            case "text/event-stream" -> EVENTS;
            case "application/x-ndjson" -> LINES;
            case Response.JSON, "application/*", "*/*" -> PAGE;
            default -> null;
        };
    }
}
