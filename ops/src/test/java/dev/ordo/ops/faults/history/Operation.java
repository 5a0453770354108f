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
    long provenLength();

    boolean succeeded();

    /**
     * Records that were sent together. Ids rise in the order of sending.
     *
     * @param producer names the producer that pipelined them, or is {@link #ATOMIC} if they are one batch
     */
    record Append(String client, Log log, long start, long end, int producer, List<Verdict> verdicts)
            implements Operation {
        public static final int ATOMIC = 0;

        public int firstId() {
            return verdicts.get(0).id();
        }

        public int nextId() {
            return verdicts.get(verdicts.size() - 1).nextId();
        }

        @Override
        public long provenLength() {
            return verdicts.stream()
                    .filter(Verdict::acknowledged)
                    .mapToLong(verdict -> verdict.offset() + verdict.count())
                    .max()
                    .orElse(0);
        }

        @Override
        public boolean succeeded() {
            return verdicts.stream().allMatch(Verdict::acknowledged);
        }
    }

    /**
     * A page of records.
     *
     * @param from the offset that was due next, or {@link #ANYWHERE}
     * @param caughtUp whether the reader was told that it now has all that was acknowledged before the call
     */
    record Read(String client, Log log, long start, long end, long from, List<Run> runs, boolean caughtUp)
            implements Operation {
        public static final long ANYWHERE = -1;

        /** The offset that is due after this page. */
        public long next() {
            return runs.isEmpty() ? from : runs.get(runs.size() - 1).nextOffset();
        }

        @Override
        public long provenLength() {
            return runs.isEmpty() ? 0 : next();
        }

        @Override
        public boolean succeeded() {
            return true;
        }
    }

    record Tail(String client, Log log, long start, long end, long nextOffset) implements Operation {
        @Override
        public long provenLength() {
            return nextOffset;
        }

        @Override
        public boolean succeeded() {
            return true;
        }
    }
}
