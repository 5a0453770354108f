package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Query;
import dev.ordo.broker.recordjson.Encoding;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Units;
import java.time.Duration;

/**
 * What a reader asked for.
 *
 * @param maxBytes bounds the page's records as JSON, which is what takes memory at both ends
 */
record ReadOptions(Start start, long limit, int maxBytes, Duration maxWait, Encoding encoding) {
    private static final int DEFAULT_LIMIT = 1_000;
    private static final long DEFAULT_PAGE_BYTES = 1 << 20;
    private static final long MAX_PAGE_BYTES = 16 << 20;
    private static final Duration MAX_WAIT = Duration.ofSeconds(60);

    static ReadOptions of(Query query, String topicName) {
        return new ReadOptions(
                Start.of(query, topicName),
                query.number("limit", 1, DEFAULT_LIMIT),
                (int) Math.min(query.get("max_bytes", Units::parseSize, DEFAULT_PAGE_BYTES), MAX_PAGE_BYTES),
                query.get("wait", ReadOptions::parseWait, Duration.ZERO),
                query.choice("encoding", Encoding.AUTO));
    }

    private static Duration parseWait(String text) {
        Duration wait = Units.parseDuration(text);
        if (wait.compareTo(MAX_WAIT) > 0) {
            throw ProblemException.invalid("the longest wait is %ds; to wait longer, read again with the page's cursor"
                    .formatted(MAX_WAIT.toSeconds()));
        }
        return wait;
    }
}
