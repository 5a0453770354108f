package dev.ordo.client;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Shares one reader's memory among its logs. It belongs to the event loop.
 *
 * <p>Credit alone cannot bound it: a broker sends a whole span for the last byte of credit, and a thousand logs may each
 * have a large one waiting. So logs with a backlog take turns, each turn reserving room for such a span. Logs at their
 * tail need no turn, or most would hear of a new record late.
 */
final class ReadBudget {
    private static final int MAX_WINDOW_BYTES = 4 << 20;
    private static final int MIN_WINDOW_BYTES = 16;
    private static final int USUAL_LARGE_SPAN_BYTES = 1 << 20;

    private final long limit;
    private final int windowBytes;
    private final Set<Subscription> waiting = new LinkedHashSet<>();
    private final Set<Subscription> admitted = new HashSet<>();
    private long heldBytes;

    ReadBudget(long limit, int logs) {
        this.limit = limit;
        this.windowBytes = (int) Math.max(MIN_WINDOW_BYTES, Math.min(MAX_WINDOW_BYTES, limit / 2 / logs));
    }

    /** The most that one log has in credit and unread records together. */
    int windowBytes() {
        return windowBytes;
    }

    /** Whether so many logs left their tails at once that what arrives must be dropped, and fetched again in turn. */
    boolean isOverrun() {
        return heldBytes / 2 >= limit;
    }

    void hold(int bytes) {
        heldBytes += bytes;
    }

    void release(int bytes) {
        heldBytes -= bytes;
        admit();
    }

    /** Ends the subscription's turn, if it has one, and calls {@link Subscription#grant} when its next one comes. */
    void awaitTurn(Subscription subscription) {
        admitted.remove(subscription);
        waiting.add(subscription);
        admit();
    }

    void endTurn(Subscription subscription) {
        if (admitted.remove(subscription)) {
            admit();
        }
    }

    private void admit() {
        long turnBytes = Math.max(windowBytes, USUAL_LARGE_SPAN_BYTES);
        while (!waiting.isEmpty() && heldBytes + admitted.size() * turnBytes < limit) {
            Subscription next = waiting.iterator().next();
            waiting.remove(next);
            if (next.grant()) {
                admitted.add(next);
            }
        }
    }
}
