package dev.ordo.broker.http.read;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import io.vertx.core.Future;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a log's new records once for all of a broker's followers, and prints them once in each of their styles.
 *
 * <p>It works only while a follower waits for it, and waits for none. It is no more than a saving: a follower that does
 * not find its offset here fetches for itself, and so whatever the feed cannot deal with, it passes over.
 *
 * <p>Followers call it from any event loop. Its rounds run on one.
 */
final class Feed {
    interface Waiter {
        /** Called once for each {@link #await}, on any thread, with the reason if the log could not be reached. */
        void wake(@Nullable Throwable failure);
    }

    /** Keeps a watch that fails at once from being tried again and again. */
    private static final int PAUSE_MILLIS = 10;

    private final Loop loop;
    private final Target target;
    private final Budget fetches;

    // Guarded by this.
    private final Map<Style, Integer> followers = new HashMap<>();
    private final Map<Style, Window> windows = new HashMap<>();
    private Map<Waiter, Long> waiters = new LinkedHashMap<>();
    private boolean running;

    /** Where the next run will start. */
    private long end;

    /** The log reaches at least this far. It is never below {@link #end}. */
    private volatile long tail;

    // The loop's.
    private @Nullable Watch watch;
    private boolean expiring;

    Feed(Loop loop, Target target, Budget fetches) {
        this.loop = loop;
        this.target = target;
        this.fetches = fetches;
    }

    LogId log() {
        return target.log(0);
    }

    long tail() {
        return tail;
    }

    synchronized void join(Style style) {
        followers.merge(style, 1, Integer::sum);
        windows.computeIfAbsent(style, first -> new Window(loop.budgets().feeds()));
    }

    /** Says whether that was the last follower, after which the feed is of no more use. */
    synchronized boolean leave(Style style, Waiter waiter) {
        waiters.remove(waiter);
        if (followers.merge(style, -1, Integer::sum) == 0) {
            followers.remove(style);
            Objects.requireNonNull(windows.remove(style)).close();
        }
        if (followers.isEmpty()) {
            loop.execute(this::cancelWatch);
        }
        return followers.isEmpty();
    }

    synchronized @Nullable Run runAt(Style style, long offset) {
        Window window = windows.get(style);
        return window == null ? null : window.runAt(offset);
    }

    /** Wakes the waiter when the feed has moved on. It refuses one whose record exists, and is not the next to come. */
    synchronized boolean await(long offset, Waiter waiter) {
        if (offset < tail && offset != end) {
            return false;
        }
        waiters.put(waiter, offset);
        if (!running) {
            running = true;
            loop.execute(this::round);
        }
        return true;
    }

    private void round() {
        long from;
        synchronized (this) {
            running = !waiters.isEmpty();
            if (!running) {
                return;
            }
            from = Math.max(end, Collections.min(waiters.values()));
            moveTo(from, from);
        }
        if (from < tail) {
            fetch(from);
            return;
        }
        watch = new Watch(loop, target, new Cursor(log().topicId(), target.firstShard(), new long[] {from}));
        watch.ended().onSuccess(hasRecords -> {
            if (hasRecords) {
                fetch(from);
            } else {
                probe(from);
            }
        });
    }

    /** A watch does not tell a quiet log from one in trouble. This does, and sits out a leader change. */
    private void probe(long from) {
        synchronized (this) {
            if (followers.isEmpty()) {
                return;
            }
        }
        new Deadline(loop)
                .insist(new Message.Fetch(log(), from, 0, 0, false), Message.Records.class)
                .onComplete(
                        quiet -> loop.schedule(PAUSE_MILLIS, this::round),
                        failure -> finishRound(Map.of(), from, from, failure));
    }

    private void fetch(long from) {
        fetches.whenRoom(1)
                .thenAccept(permit -> loop.execute(() -> {
                    int maxBytes = loop.budgets().feeds().isFull() ? 0 : Sweep.FETCH_BYTES;
                    new Deadline(loop)
                            .attempt(new Message.Fetch(log(), from, maxBytes, 0, false))
                            .compose(reply -> reply instanceof Message.Records records
                                    ? publish(from, records, maxBytes == 0 ? Set.of() : styles())
                                    : Future.failedFuture("the followers will fetch for themselves, and learn why"))
                            .onComplete(done -> permit.close())
                            .onFailure(failure -> finishRound(Map.of(), from + 1, from + 1, null));
                }));
    }

    private Future<?> publish(long from, Message.Records records, Set<Style> styles) {
        Map<Style, Page> pages = new HashMap<>();
        return loop.compute(Sweep.expandedBytes(records) * styles.size(), () -> {
                    long printed = records.nextOffset();
                    for (Style style : styles) {
                        Page page = new Page(target, style, Long.MAX_VALUE, 2 * Sweep.FETCH_BYTES);
                        printed = Math.min(printed, page.add(0, from, records.spans()));
                        pages.put(style, page);
                    }
                    return printed;
                })
                .onSuccess(printed -> finishRound(pages, Math.max(printed, from + 1), records.nextOffset(), null));
    }

    private void finishRound(Map<Style, Page> pages, long newEnd, long newTail, @Nullable Throwable failure) {
        Set<Waiter> woken;
        synchronized (this) {
            windows.forEach((style, window) -> {
                if (pages.containsKey(style)) {
                    window.add(pages.get(style));
                }
            });
            moveTo(newEnd, newTail);
            woken = waiters.keySet();
            waiters = new LinkedHashMap<>();
            running = false;
        }
        woken.forEach(waiter -> waiter.wake(failure));
        if (!expiring) {
            expire();
        }
    }

    private synchronized void moveTo(long newEnd, long newTail) {
        end = newEnd;
        tail = Math.max(tail, Math.max(newEnd, newTail));
    }

    private synchronized Set<Style> styles() {
        return Set.copyOf(followers.keySet());
    }

    private synchronized void expire() {
        List<Window> left = windows.values().stream().filter(Window::expire).toList();
        expiring = !left.isEmpty();
        if (expiring) {
            loop.schedule(Window.KEEP_MILLIS / 2, this::expire);
        }
    }

    private void cancelWatch() {
        if (watch != null) {
            watch.cancel();
        }
    }
}
