package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.transport.Activity;
import dev.ordo.client.transport.Backoff;
import dev.ordo.client.transport.Connection;
import dev.ordo.client.transport.Deadline;
import dev.ordo.client.transport.Route;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.protocol.Span;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one log's records coming, from exactly the next offset, on whichever connection is best. It checks each span
 * before anyone sees it. It belongs to the event loop.
 */
final class Subscription implements Activity {
    private enum State {
        SUSPENDED,
        RUNNING,
        STOPPED
    }

    private final Streams streams;
    private final LogId log;
    private final ReadBudget budget;
    private final Duration patience;
    private final Consumer<Span> onSpan;
    private final Consumer<Problem> onFailure;
    private final Backoff backoff = new Backoff();

    private State state = State.SUSPENDED;
    private long nextOffset;
    private long knownTail;

    /** Whether a trim may still move the first offset, as nothing has been delivered. */
    private boolean mayMove;

    /** Delivered, and not yet reported as read. */
    private long heldBytes;

    /** Null while not subscribed. */
    private @Nullable Connection connection;

    private int id;

    /** What the broker may still send. It is negative after a span that was larger than what was left. */
    private long credit;

    private boolean backingOff;
    private boolean probing;
    private @Nullable Deadline giveUp;
    private @Nullable Problem lastProblem;

    Subscription(
            Streams streams,
            LogId log,
            ReadBudget budget,
            Duration patience,
            Consumer<Span> onSpan,
            Consumer<Problem> onFailure) {
        this.streams = streams;
        this.log = log;
        this.budget = budget;
        this.patience = patience;
        this.onSpan = onSpan;
        this.onFailure = onFailure;
    }

    void resume(long offset, long tail, boolean movable) {
        if (state == State.SUSPENDED) {
            state = State.RUNNING;
            nextOffset = offset;
            mayMove = movable;
            knownTail = Math.max(knownTail, tail);
            streams.watch(this);
            replenish();
        }
    }

    void suspend() {
        if (state == State.RUNNING) {
            state = State.SUSPENDED;
            recovered();
            unsubscribe();
        }
    }

    void stop() {
        state = State.STOPPED;
        unsubscribe();
    }

    void consumed(int bytes) {
        heldBytes -= bytes;
        budget.release(bytes);
        replenish();
    }

    /** Fills the broker's credit up to the window, subscribing if need be. Returns whether a backlog is now on its way. */
    boolean grant() {
        if (!wantsCredit()) {
            return false;
        }
        int more = (int) (budget.windowBytes() - heldBytes - credit);
        if (connection != null) {
            connection.credit(id, more);
        } else if (!subscribe(more)) {
            return false;
        }
        credit += more;
        return nextOffset < knownTail;
    }

    @Override
    public boolean tick() {
        if (state == State.RUNNING && giveUp != null && giveUp.hasPassed()) {
            abandon(giveUp.missed(lastProblem));
        } else if (connection != null
                && !connection.equals(streams.route(streams.entrance(log)).pick())) {
            unsubscribe();
            replenish();
        }
        return state != State.STOPPED;
    }

    @Override
    public void abandon(Problem reason) {
        if (state != State.STOPPED) {
            onFailure.accept(reason);
        }
    }

    private boolean wantsCredit() {
        return state == State.RUNNING && !backingOff && heldBytes + Math.max(credit, 0) <= budget.windowBytes() / 2;
    }

    private void replenish() {
        if (!wantsCredit()) {
            return;
        }
        if (nextOffset < knownTail) {
            budget.awaitTurn(this);
        } else {
            grant();
        }
    }

    private boolean subscribe(int initialCredit) {
        Route route = streams.route(streams.entrance(log));
        Connection best = route.pick();
        if (best == null) {
            Problem why = route.whyNone();
            if (why.code().retriable()) {
                retryLater(why);
            } else {
                abandon(why);
            }
            return false;
        }
        connection = best;
        id = best.subscribe(new Message.Subscribe(streams.entrance(log), nextOffset, initialCredit), this::onReply);
        return true;
    }

    private void unsubscribe() {
        if (connection != null) {
            connection.unsubscribe(id);
            connection = null;
        }
        credit = 0;
        budget.endTurn(this);
    }

    private void onReply(Message.Reply reply) {
        if (reply instanceof Message.Records records) {
            onRecords(records);
            return;
        }
        Problem problem = Connection.problemIn(reply);
        streams.route(streams.entrance(log)).failed(requireNonNull(connection), problem);
        // This offset is known to exist, so a broker that finds it beyond the tail is merely behind.
        if (problem.code().retriable() || problem.code() == ErrorCode.OFFSET_BEYOND_TAIL) {
            retryLater(problem);
            unsubscribe();
        } else if (problem.code() != ErrorCode.OFFSET_TRIMMED) {
            abandon(problem);
        } else if (mayMove
                && problem.fields().get("start_offset") instanceof Number start
                && start.longValue() > nextOffset) {
            moveTo(start.longValue());
        } else {
            abandon(problem.with("shard", log.shard()));
        }
    }

    private void moveTo(long start) {
        nextOffset = start;
        onSpan.accept(new Span(start, 0, 0, ByteBuffer.allocate(0)));
        recovered();
        unsubscribe();
        replenish();
    }

    private void onRecords(Message.Records records) {
        recovered();
        knownTail = Math.max(knownTail, records.nextOffset());
        credit -= records.batchBytes();
        if (budget.isOverrun()) {
            knownTail = Math.max(knownTail, nextOffset + 1);
            unsubscribe();
        } else {
            try {
                records.spans().forEach(this::deliver);
            } catch (ProblemException e) {
                String detail = "shard %d sent damaged records for offset %d: %s"
                        .formatted(log.shard(), nextOffset, e.getMessage());
                abandon(Problem.of(ErrorCode.INTERNAL, detail));
            }
        }
        if (credit <= 0 || nextOffset >= knownTail) {
            budget.endTurn(this);
        }
        replenish();
    }

    private void deliver(Span span) {
        if (span.firstOffset() > nextOffset || span.nextOffset() <= nextOffset) {
            throw ProblemException.invalid(
                    "they are offsets %d to %d".formatted(span.firstOffset(), span.nextOffset() - 1));
        }
        ByteBuffer batches = span.batches();
        long count = 0;
        for (int at = batches.position(); at < batches.limit(); at += RecordBatch.size(batches, at)) {
            RecordBatch.verify(batches, at);
            count += RecordBatch.count(batches, at);
        }
        if (count != span.count()) {
            throw ProblemException.invalid("there are %d where %d were announced".formatted(count, span.count()));
        }
        nextOffset = span.nextOffset();
        mayMove = false;
        heldBytes += batches.remaining();
        budget.hold(batches.remaining());
        onSpan.accept(span);
    }

    private void retryLater(Problem problem) {
        lastProblem = problem;
        if (giveUp == null) {
            giveUp = Deadline.after(patience);
        }
        backingOff = true;
        streams.later(backoff.nextMillis(), () -> {
            backingOff = false;
            replenish();
            probe();
        });
    }

    /**
     * A subscription is not acknowledged, and may have nothing to deliver or no room for it. Then only an answer about
     * the tail shows that the trouble is over.
     */
    private void probe() {
        if (state != State.RUNNING || backingOff || giveUp == null || probing) {
            return;
        }
        probing = true;
        streams.ask(new Message.Tail(log), Message.Bounds.class).whenComplete((bounds, failure) -> {
            probing = false;
            if (failure == null && !backingOff && (bounds.nextOffset() <= nextOffset || connection == null)) {
                recovered();
            }
        });
    }

    private void recovered() {
        giveUp = null;
        backoff.reset();
    }
}
