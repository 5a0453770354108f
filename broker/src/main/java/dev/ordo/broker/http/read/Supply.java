package dev.ordo.broker.http.read;

import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Where one stream's records come from: a log's {@link Feed} while the stream keeps up, and sweeps of its own while it
 * does not. Both are asked by offset, and only the cursor says what was sent, so either may be dropped at any moment.
 */
final class Supply {
    /** One log of the stream. It is in {@link #ready}, waits for its feed, rests after trouble, or has reached its end. */
    private final class Lane implements Feed.Waiter {
        final int log;

        /** As the latest sweep saw it. The feed is no witness: a fresh fetch must vouch for what was there before. */
        long tail = Sweep.UNKNOWN;

        @Nullable
        Feed feed;

        /** For how long the present trouble is sat out. */
        @Nullable
        Deadline patience;

        int setbacks;
        volatile @Nullable Throwable failure;

        Lane(int log) {
            this.log = log;
        }

        @Override
        public void wake(@Nullable Throwable cause) {
            failure = cause;
            ready.add(this);
            wakeStream.run();
        }
    }

    private final Loop loop;
    private final Feeds feeds;
    private final Target target;
    private final ReadOptions options;
    private final Cursor cursor;
    private final Cursor end;
    private final Runnable wakeStream;
    private final List<Lane> lanes = new ArrayList<>();

    /** The lanes that may have records. Any thread adds to it. */
    private final Queue<Lane> ready = new ConcurrentLinkedQueue<>();

    /** The lanes outside {@link #ready} that may have records all the same. */
    private final BitSet lagging = new BitSet();

    /** What the latest sweep printed and the stream has not yet taken, and the memory for it. */
    private final Deque<Page.Part> printed = new ArrayDeque<>();

    private Budget.Lease memory;
    private int unfinished;
    private boolean closed;

    /** @param wakeStream is run, on any thread, when there may be more to take */
    Supply(Loop loop, Feeds feeds, ReadOptions options, Sweep first, Cursor end, Runnable wakeStream) {
        this.loop = loop;
        this.feeds = feeds;
        this.options = options;
        this.end = end;
        this.wakeStream = wakeStream;
        target = first.target();
        cursor = first.start().copy();
        memory = first.memory();
        unfinished = target.logs();
        for (int log = 0; log < target.logs(); log++) {
            lanes.add(new Lane(log));
        }
        ready.addAll(lanes);
        adopt(first);
    }

    /** The end of a stream that has none. */
    static Cursor endless(Target target) {
        long[] offsets = new long[target.logs()];
        Arrays.fill(offsets, Long.MAX_VALUE);
        return new Cursor(target.route().id(), target.firstShard(), offsets);
    }

    /** Just past what was taken. */
    Cursor cursor() {
        return cursor;
    }

    /** Whether it has nothing to give until it wakes its stream. */
    boolean isIdle() {
        return printed.isEmpty() && ready.isEmpty();
    }

    boolean caughtUp() {
        return isIdle() && lagging.isEmpty();
    }

    boolean isFinished() {
        return unfinished == 0;
    }

    /** Moves what is at hand into the portion. If that is nothing, and the supply is not idle, it needs a {@link #sweep}. */
    void fill(Portion portion) {
        for (Page.Part part; (part = printed.peek()) != null; printed.remove()) {
            take(part.log(), part.run(), portion);
            if (portion.isFull()) {
                return;
            }
        }
        memory.close();
        for (Lane lane; (lane = ready.peek()) != null && drain(lane, portion); ) {
            ready.remove();
        }
        if (portion.isFull()) {
            ready.add(ready.remove());
        }
    }

    Future<Void> sweep() {
        BitSet logs = new BitSet();
        ready.forEach(lane -> logs.set(lane.log, cursor.offset(lane.log) < end.offset(lane.log)));
        return new Sweep(loop, new Deadline(loop), target, cursor, logs::get, options.newPage(target))
                .run()
                .map(sweep -> {
                    adopt(sweep);
                    return null;
                });
    }

    /** Gives up what was printed ahead. It is fetched again when the stream comes to it. */
    void shed() {
        printed.clear();
        memory.close();
    }

    void close() {
        closed = true;
        shed();
        for (Lane lane : lanes) {
            if (lane.feed != null) {
                feeds.leave(lane.feed, options.style(), lane);
            }
        }
    }

    private void adopt(Sweep sweep) {
        memory = sweep.memory();
        if (closed) {
            shed();
            return;
        }
        printed.addAll(sweep.page().handOver());
        cursor.giveTurnTo(sweep.end().turn());
        for (Lane lane : lanes) {
            Problem trouble = sweep.trouble(lane.log);
            if (trouble != null) {
                rest(lane, trouble);
            } else if (sweep.tail(lane.log) != Sweep.UNKNOWN) {
                lane.tail = sweep.tail(lane.log);
                lane.patience = null;
                lane.setbacks = 0;
            }
        }
    }

    /** The other logs go on meanwhile. Damage does not pass: the next sweep that starts at it ends the stream. */
    private void rest(Lane lane, Problem trouble) {
        lane.tail = Sweep.UNKNOWN;
        if (Deadline.passes(trouble)) {
            ready.remove(lane);
            lagging.set(lane.log);
            lane.patience = lane.patience == null ? new Deadline(loop) : lane.patience;
            lane.patience.sitOut(trouble, lane.setbacks++).onComplete(rested -> lane.wake(rested.cause()));
        }
    }

    /** Takes what the lane's feed has, and says whether the lane is then done with for now. */
    private boolean drain(Lane lane, Portion portion) {
        Throwable failure = lane.failure;
        if (failure instanceof ProblemException trouble && Deadline.passes(trouble.problem())) {
            throw trouble;
        } else if (failure != null) {
            // It may hold for the feed's offset alone, as a trim does.
            lane.failure = null;
            lane.tail = Sweep.UNKNOWN;
        }
        while (!portion.isFull()) {
            long offset = cursor.offset(lane.log);
            if (offset >= end.offset(lane.log)) {
                lagging.clear(lane.log);
                unfinished--;
                return true;
            }
            if (lane.tail == Sweep.UNKNOWN) {
                return false;
            }
            if (offset >= lane.tail && feedOf(lane).await(offset, lane)) {
                lagging.set(lane.log, offset < feedOf(lane).tail());
                return true;
            }
            Run run = lane.feed == null ? null : lane.feed.runAt(options.style(), offset);
            if (run == null) {
                return false;
            }
            take(lane.log, run, portion);
        }
        return false;
    }

    private Feed feedOf(Lane lane) {
        if (lane.feed == null) {
            lane.feed = feeds.join(loop, target, lane.log, options.style());
        }
        return lane.feed;
    }

    private void take(int log, Run run, Portion portion) {
        cursor.moveTo(log, portion.take(run, cursor.offset(log), end.offset(log)));
    }
}
