package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A producer's writes from the oldest unsettled one on, and what can be concluded from their attempts. It holds no more
 * than the shard remembers answers for, and belongs to the event loop.
 *
 * <p>The shard takes writes only in sequence. So one that is certain to be missing keeps out all that follow it, and one
 * whose caller has given up may have to be sent again, for a later one to learn its fate.
 */
final class Window implements Iterable<Window.Slot> {
    static final class Slot {
        final Write<?> write;
        final CompletableFuture<?> prepared;

        /** Null until it is stamped. */
        Message.@Nullable LogRequest request;

        private boolean inFlight;

        /** Some attempt may have written it. A later refusal does not change that, unless it is a verdict. */
        private boolean inDoubt;

        private @Nullable Problem problem;

        /** The log's last word on it: a success, or a verdict against it. */
        private Message.@Nullable Reply answer;

        private Slot(Write<?> write) {
            this.write = write;
            this.prepared = write.prepare();
        }

        /** Whether it, or any slot after it, may be sent. One whose caller was told "not written" never may. */
        boolean canGo() {
            return prepared.isDone() && !(isGivenUp() && !mayBeWritten());
        }

        boolean needsAttempt() {
            return answer == null && !inFlight;
        }

        void sent() {
            inFlight = true;
        }

        void answered(Message.Reply lastWord) {
            inFlight = false;
            answer = lastWord;
        }

        void failed(Problem cause) {
            inFlight = false;
            problem = cause;
            inDoubt |= cause.outcome() != Outcome.NOT_WRITTEN;
        }

        /** Tells its caller what is known now. The slot stays. */
        void giveUp(Problem reason) {
            if (answer == null) {
                write.fail(reason, mayBeWritten() ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN);
            } else {
                passOnAnswer();
            }
        }

        private boolean mayBeWritten() {
            return inDoubt || inFlight;
        }

        private boolean isAwaited() {
            return answer == null && !write.result().isDone();
        }

        private boolean isGivenUp() {
            return answer == null && write.result().isDone();
        }

        /** Whether it keeps out all that follow it, unless it is sent again. */
        private boolean leavesGap() {
            return answer == null ? !mayBeWritten() : answer instanceof Message.Failed && !write.isIndependent();
        }

        private void passOnAnswer() {
            if (answer instanceof Message.Failed verdict) {
                write.fail(verdict.problem(), Outcome.NOT_WRITTEN);
            } else {
                write.succeed(requireNonNull(answer));
            }
        }
    }

    private final Deque<Slot> slots = new ArrayDeque<>();

    @Override
    public Iterator<Slot> iterator() {
        return slots.iterator();
    }

    boolean isEmpty() {
        return slots.isEmpty();
    }

    boolean isFull() {
        return slots.size() == Limits.MAX_BATCHES_IN_FLIGHT;
    }

    Slot add(Write<?> write) {
        Slot slot = new Slot(write);
        slots.add(slot);
        return slot;
    }

    @Nullable
    Write<?> oldest() {
        return slots.isEmpty() ? null : slots.element().write;
    }

    /** The only problem that counts: the others may have failed merely for following it. */
    Problem problemOfOldest() {
        return requireNonNull(slots.element().problem);
    }

    /**
     * Gives results in the order of sending, though answers come in any. Returns whether it gave any.
     *
     * <p>It stops at a verdict that is the end of its producer; see {@link #fatalVerdict}.
     */
    boolean passOnAnswers() {
        int before = slots.size();
        while (!slots.isEmpty() && slots.element().answer != null && fatalVerdict() == null) {
            slots.remove().passOnAnswer();
        }
        return slots.size() < before;
    }

    /** A verdict against the oldest write, if those after it depend on it. */
    @Nullable
    Problem fatalVerdict() {
        Slot oldest = slots.peek();
        return oldest != null && oldest.answer instanceof Message.Failed verdict && oldest.leavesGap()
                ? verdict.problem()
                : null;
    }

    boolean hasGivenUp() {
        for (Slot slot : slots) {
            if (slot.isGivenUp()) {
                return true;
            }
        }
        return false;
    }

    void giveUpOldestAwaited(Problem reason) {
        slots.stream().filter(Slot::isAwaited).findFirst().ifPresent(slot -> slot.giveUp(reason));
    }

    /**
     * Drops the writes that were given up, and readies the others for a new producer id. Under that the shard would not
     * recognise a repeat, so it does nothing, and returns false, if any of them can be one. Nothing may be in flight.
     */
    boolean startAfresh() {
        for (Slot slot : slots) {
            if (slot.isGivenUp() && slot.leavesGap()) {
                break;
            }
            if (slot.isAwaited() && slot.inDoubt) {
                return false;
            }
        }
        slots.stream().filter(slot -> slot.answer != null).forEach(Slot::passOnAnswer);
        slots.removeIf(slot -> !slot.isAwaited());
        for (Slot slot : slots) {
            slot.request = null;
            slot.inDoubt = false;
        }
        return true;
    }

    /** Ends every write, for a producer that will send nothing more. */
    void fail(Problem reason) {
        boolean gap = false;
        for (Slot slot : slots) {
            gap |= slot.leavesGap();
            if (gap && slot.answer == null) {
                slot.write.fail(reason, Outcome.NOT_WRITTEN);
            } else {
                slot.giveUp(reason);
            }
        }
        slots.clear();
    }
}
