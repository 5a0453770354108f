package dev.ordo.broker.budget;

import java.time.Duration;
import java.util.Map;

/**
 * All that clients can make one broker hold. The defaults suit a heap of 512 MiB.
 *
 * @param httpWrites bytes of request bodies, of the batches made from them, and of the answers
 * @param streamWrites bytes of stream requests that await a reply. It is apart from {@code httpWrites} because a busy
 *     producer keeps it full, which only slows a stream but would refuse every HTTP append
 * @param partialMessages bytes of stream messages that have not yet arrived whole
 * @param reads bytes of records on their way to readers
 * @param feeds bytes of recent records, printed once for all the SSE and NDJSON streams that follow their log
 * @param unsent bytes written to such streams that their sockets have not taken. It is apart from {@code reads} so that
 *     followers who never read hold up no page
 * @param waits subscriptions, long polls and followers, for each log that they read
 * @param connections open sockets
 */
public record Budgets(
        Budget httpWrites,
        Budget streamWrites,
        Budget partialMessages,
        Budget reads,
        Budget feeds,
        Budget unsent,
        Budget waits,
        Budget connections) {
    /** While a budget is full, a client that sits on its part for this long is dropped, so that others get a turn. */
    public static final Duration STALL_UNDER_PRESSURE = Duration.ofSeconds(5);

    public static Budgets defaults() {
        return new Budgets(
                new Budget(64 << 20),
                new Budget(48 << 20),
                new Budget(96 << 20),
                new Budget(48 << 20),
                new Budget(32 << 20),
                new Budget(64 << 20),
                new Budget(50_000),
                new Budget(10_000));
    }

    /** Under the names that the metrics use. */
    public Map<String, Budget> byName() {
        return Map.of(
                "http_write_bytes", httpWrites,
                "stream_write_bytes", streamWrites,
                "partial_message_bytes", partialMessages,
                "read_bytes", reads,
                "feed_bytes", feeds,
                "unsent_stream_bytes", unsent,
                "waits", waits,
                "connections", connections);
    }
}
