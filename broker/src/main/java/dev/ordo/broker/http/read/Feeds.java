package dev.ordo.broker.http.read;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.LogId;
import java.util.HashMap;
import java.util.Map;

/** A broker's {@link Feed}s: one for each log that has followers here, on whichever event loop. Thread-safe. */
public final class Feeds {
    private static final int FETCHES_AT_ONCE = 16;

    private final Map<LogId, Feed> feeds = new HashMap<>();

    /** Apart from the budget for reads, so that followers at a tail never queue behind those with a backlog. */
    private final Budget fetches = new Budget(FETCHES_AT_ONCE);

    /** A new feed runs on the given loop. */
    synchronized Feed join(Loop loop, Target target, int log, Style style) {
        Feed feed = feeds.computeIfAbsent(
                target.log(log),
                id -> new Feed(loop, new Target(target.route(), target.shard(log), 1, false), fetches));
        feed.join(style);
        return feed;
    }

    synchronized void leave(Feed feed, Style style, Feed.Waiter waiter) {
        if (feed.leave(style, waiter)) {
            feeds.remove(feed.log());
        }
    }
}
