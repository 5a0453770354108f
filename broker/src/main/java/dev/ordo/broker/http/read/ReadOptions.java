package dev.ordo.broker.http.read;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.broker.http.exchange.Query;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.broker.recordjson.Encoding;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reader asked for.
 *
 * @param limit bounds a page, or each page of a stream
 * @param maxBytes likewise bounds the records as JSON, which is what takes memory at both ends
 * @param untilTail whether a stream ends where the logs did when it began
 * @param cursors whether a stream of lines has lines with cursors among them
 */
record ReadOptions(
        Start start, Style style, long limit, int maxBytes, Duration maxWait, boolean untilTail, boolean cursors) {
    private static final int DEFAULT_LIMIT = 1_000;
    private static final long DEFAULT_PAGE_BYTES = 1 << 20;
    private static final long MAX_PAGE_BYTES = 16 << 20;
    private static final Duration MAX_WAIT = Duration.ofSeconds(60);

    /** A stream that is behind prints several pages for one fetch, but few enough that the shards still take turns. */
    private static final int PAGES_AHEAD = 16;

    private enum Until {
        TAIL
    }

    private enum Flag {
        TRUE,
        FALSE
    }

    static ReadOptions of(HttpServerRequest request, Query query, String topicName) {
        Media media = Media.acceptedBy(request);
        Start start = Start.of(query, topicName);
        Duration maxWait = query.get("wait", text -> checkWait(Units.parseDuration(text)), Duration.ZERO);
        if (media == Media.PAGE) {
            refuseStreamParameters(query);
        } else {
            String lastEventId = request.getHeader("last-event-id");
            start = lastEventId == null || lastEventId.isEmpty() ? start : Start.at(lastEventId, topicName);
            maxWait = Duration.ZERO;
        }
        return new ReadOptions(
                start,
                new Style(media, query.choice("encoding", Encoding.AUTO)),
                query.number("limit", 1, DEFAULT_LIMIT),
                (int) Math.min(query.get("max_bytes", Units::parseSize, DEFAULT_PAGE_BYTES), MAX_PAGE_BYTES),
                maxWait,
                query.has("until") && query.choice("until", Until.TAIL) == Until.TAIL,
                query.choice("cursors", Flag.FALSE) == Flag.TRUE);
    }

    /** For a read whose start is decided elsewhere. A null stands for the default. */
    static ReadOptions ofPage(Encoding encoding, @Nullable Long limit, @Nullable Long maxBytes, Duration maxWait) {
        return new ReadOptions(
                Start.LATEST,
                new Style(Media.PAGE, encoding),
                requireNonNullElse(limit, (long) DEFAULT_LIMIT),
                (int) Math.min(requireNonNullElse(maxBytes, DEFAULT_PAGE_BYTES), MAX_PAGE_BYTES),
                checkWait(maxWait),
                false,
                false);
    }

    Media media() {
        return style.media();
    }

    /** An empty page, for one sweep to fill. */
    Page newPage(Target target) {
        return media() == Media.PAGE
                ? new Page(target, style, limit, maxBytes)
                : new Page(target, style, Math.min(limit, Integer.MAX_VALUE) * PAGES_AHEAD, Sweep.FETCH_BYTES);
    }

    private static void refuseStreamParameters(Query query) {
        for (String name : List.of("until", "cursors")) {
            if (query.has(name)) {
                throw ProblemException.invalid(
                        "'%s' is for streams; send 'Accept: application/x-ndjson', or leave it out".formatted(name));
            }
        }
    }

    private static Duration checkWait(Duration wait) {
        if (wait.compareTo(MAX_WAIT) > 0) {
            throw ProblemException.invalid("the longest wait is %ds; to wait longer, read again with the page's cursor"
                    .formatted(MAX_WAIT.toSeconds()));
        }
        return wait;
    }
}
