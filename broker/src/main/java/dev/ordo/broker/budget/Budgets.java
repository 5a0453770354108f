package dev.ordo.broker.budget;

import java.time.Duration;

/**
 * All that clients can make one broker hold. The defaults suit a heap of 512 MiB.
 *
 * @param httpWrites bytes of request bodies, of the batches made from them, and of the answers
 * @param streamWrites bytes of stream requests that await a reply. It is apart from {@code httpWrites} because a busy
 *     producer keeps it full, which only slows a stream but would refuse every HTTP append
 * @param partialMessages bytes of stream messages that have not yet arrived whole
 * @param reads bytes of records on their way to readers
 * @param waits subscriptions, and fetches that wait at a tail
 * @param connections open sockets
 */
public record Budgets(
        Budget httpWrites,
        Budget streamWrites,
        Budget partialMessages,
        Budget reads,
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
                new Budget(50_000),
                new Budget(10_000));
    }
}
