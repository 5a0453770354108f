package dev.ordo.ops.faults.history;

import java.util.List;

/** One call about one log. Times are in microseconds, from one clock that never goes back. */
public sealed interface Operation {
    String client();

    Log log();

    /** No later than the call began. */
    long start();

    /** No earlier than it was answered. */
    long end();

    /** How long the answer proves the log to be, at least. */
    default long provenLength() {
        return 0;
    }

    /** How far the answer proves the log to have been trimmed, at least. */
    default long provenStart() {
        return 0;
    }

    /** An epoch that the answer proves to have been given out by the time that the log had its proven length. */
    default long provenEpoch() {
        return Terms.NO_EPOCH;
    }

    /** Whether the log itself answered, be it with a refusal. */
    default boolean served() {
        return true;
    }

    /**
     * Records that were sent together. Ids rise in the order of sending. Each attempt of an append with a key is an
     * operation of its own, with the same ids.
     *
     * @param producer names the producer that pipelined them, or is {@link #ATOMIC} if they are one batch
     * @param toldLength the {@code next_offset} of an {@link Remark#OFFSET_MISMATCH}, or 0
     */
    record Append(
            String client,
            Log log,
            long start,
            long end,
            int producer,
            Terms terms,
            List<Verdict> verdicts,
            Remark remark,
            long toldLength)
            implements Operation {
        public static final int ATOMIC = 0;

        public int firstId() {
            return verdicts.get(0).id();
        }

        public int nextId() {
            return verdicts.get(verdicts.size() - 1).nextId();
        }

        public boolean acknowledged() {
            return verdicts.stream().allMatch(Verdict::acknowledged);
        }

        public boolean mayBeWritten() {
            return verdicts.stream().anyMatch(verdict -> verdict.offset() != Verdict.NOT_WRITTEN);
        }

        /** Whether it shows that the log takes new records, which the answer to a repeat does not. */
        public boolean grewTheLog() {
            return acknowledged() && (!terms.hasKey() || remark == Remark.FIRST);
        }

        @Override
        public long provenLength() {
            return verdicts.stream()
                    .filter(Verdict::acknowledged)
                    .mapToLong(verdict -> verdict.offset() + verdict.count())
                    .max()
                    .orElse(toldLength);
        }

        @Override
        public boolean served() {
            return acknowledged() || remark.isRefusal();
        }
    }

    /**
     * A page of records.
     *
     * @param from the offset that was due next, or {@link #ANYWHERE}
     */
    record Read(String client, Log log, long start, long end, long from, List<Run> runs, Freshness freshness)
            implements Operation {
        public static final long ANYWHERE = -1;

        public enum Freshness {
            /** A reader that was already open may have fetched the records before the call. */
            READ_AHEAD,
            /** They were asked for during the call. */
            ASKED,
            /** The reader was also told that it now has all that was acknowledged before the call. */
            CAUGHT_UP
        }

        /** The offset that is due after this page. */
        public long next() {
            return runs.isEmpty() ? from : runs.get(runs.size() - 1).nextOffset();
        }

        @Override
        public long provenLength() {
            return runs.isEmpty() ? 0 : next();
        }
    }

    /** The epoch is {@link Terms#NO_EPOCH} while there is no fence. */
    record Tail(String client, Log log, long start, long end, long startOffset, long nextOffset, long epoch)
            implements Operation {
        @Override
        public long provenLength() {
            return nextOffset;
        }

        @Override
        public long provenStart() {
            return startOffset;
        }

        @Override
        public long provenEpoch() {
            return epoch;
        }
    }

    /**
     * A reader was told where the log starts.
     *
     * @param refused the offset that it was not given, or {@link Read#ANYWHERE} if it had asked for the earliest
     */
    record Earliest(String client, Log log, long start, long end, long refused, long startOffset) implements Operation {
        @Override
        public long provenLength() {
            return startOffset;
        }

        @Override
        public long provenStart() {
            return startOffset;
        }
    }

    /** The last two are the answer, and 0 unless it was done. */
    record Fence(String client, Log log, long start, long end, long ifEpoch, Result result, long epoch, long nextOffset)
            implements Operation {
        @Override
        public long provenLength() {
            return nextOffset;
        }

        @Override
        public long provenEpoch() {
            return epoch;
        }

        @Override
        public boolean served() {
            return result == Result.DONE || result == Result.FENCED;
        }
    }

    /** It always names the epoch that it ends. The offset is the answer, and 0 unless it was done. */
    record Lift(String client, Log log, long start, long end, long ifEpoch, Result result, long nextOffset)
            implements Operation {
        @Override
        public long provenLength() {
            return nextOffset;
        }

        @Override
        public boolean served() {
            return result == Result.DONE || result == Result.FENCED;
        }
    }

    /** The start offset is the answer, and 0 unless it was done. */
    record Trim(String client, Log log, long start, long end, long before, Result result, long startOffset)
            implements Operation {
        @Override
        public long provenLength() {
            return provenStart();
        }

        @Override
        public long provenStart() {
            return served() ? Math.max(before, startOffset) : 0;
        }

        @Override
        public boolean served() {
            return result == Result.DONE;
        }
    }

    /**
     * The consumer group gave these offsets to a member. A {@link Read} has their records.
     *
     * @param session one member, from its join on
     */
    record Delivery(String client, Log log, long start, long end, int session, long from, long next)
            implements Operation {}

    /** No call, but a time in which a member's lease was running and it did nothing that could give the shard away. */
    record Hold(String client, Log log, long start, long end, int session) implements Operation {
        @Override
        public boolean served() {
            return false;
        }
    }

    record Leave(String client, Log log, long start, long end, int session) implements Operation {}

    /** Of a page that had arrived by the time {@code polled}. */
    record Commit(String client, Log log, long start, long end, int session, long polled, long offset, Result result)
            implements Operation {
        @Override
        public boolean served() {
            return result == Result.DONE || result == Result.FENCED;
        }
    }

    /** The group's status. The offset is 0 while nothing is committed. */
    record Committed(String client, Log log, long start, long end, long offset) implements Operation {}
}
