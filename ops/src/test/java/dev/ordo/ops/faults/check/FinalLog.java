package dev.ordo.ops.faults.check;

import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Operation;
import dev.ordo.ops.faults.history.Operation.Append;
import dev.ordo.ops.faults.history.Operation.Read;
import dev.ordo.ops.faults.history.Run;
import dev.ordo.ops.faults.history.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A replica's records, to be looked up by offset and by id. What was trimmed is put back from what clients were told:
 * each offset goes to its first reader, or else to its first writer, and the checks hold every other witness against that.
 */
final class FinalLog {
    static final int ABSENT = -2;
    /** Stands for the id of a trimmed record that no client read or had acknowledged. It can be any that is in doubt. */
    static final int FORGOTTEN = -3;

    private final Replica replica;
    private final int[] ids;
    private final long[] timestamps;
    private final int[] offsets;
    private final NavigableSet<Integer> forgotten = new TreeSet<>();

    /** Only ids below the limit can be looked up: a larger one was never sent, and must not size an array. */
    FinalLog(Replica replica, List<Operation> operations, int idLimit) {
        this.replica = replica;
        long length = replica.runs().stream().mapToLong(Run::nextOffset).max().orElse(0);
        ids = new int[Math.toIntExact(Math.max(length, startOffset()))];
        timestamps = new long[ids.length];
        Arrays.fill(ids, ABSENT);
        replica.runs().forEach(run -> place(run, ABSENT));
        Arrays.fill(ids, 0, (int) startOffset(), FORGOTTEN);
        restoreTrimmed(operations);
        offsets = new int[idLimit];
        Arrays.fill(offsets, ABSENT);
        for (int offset = ids.length - 1; offset >= 0; offset--) {
            if (ids[offset] == FORGOTTEN) {
                forgotten.add(offset);
            } else if (ids[offset] >= 0 && ids[offset] < idLimit) {
                offsets[ids[offset]] = offset;
            }
        }
    }

    private void restoreTrimmed(List<Operation> operations) {
        for (Operation operation : operations) {
            if (operation instanceof Read read) {
                read.runs().stream().filter(run -> run.id() != Content.ALTERED).forEach(run -> place(run, FORGOTTEN));
            }
        }
        for (Operation operation : operations) {
            if (operation instanceof Append append) {
                append.verdicts().stream()
                        .filter(Verdict::acknowledged)
                        .forEach(told -> place(new Run(told.offset(), told.id(), told.count(), 0), FORGOTTEN));
            }
        }
    }

    private void place(Run run, int vacancy) {
        for (int i = 0; i < run.count(); i++) {
            long offset = run.offset() + i;
            if (idAt(offset) == vacancy) {
                ids[(int) offset] = run.id() + i;
                timestamps[(int) offset] = run.timestamp();
            }
        }
    }

    /** Those that are stored. */
    List<Run> runs() {
        return replica.runs();
    }

    long startOffset() {
        return replica.startOffset();
    }

    int length() {
        return ids.length;
    }

    int idAt(long offset) {
        return offset >= 0 && offset < ids.length ? ids[(int) offset] : ABSENT;
    }

    long timestampAt(long offset) {
        return timestamps[(int) offset];
    }

    /** Where the record first appears. */
    int offsetOf(int id) {
        return id >= 0 && id < offsets.length ? offsets[id] : ABSENT;
    }

    /** The length of the log up to the last of these ids that it has. */
    int lengthWithAnyOf(int firstId, int nextId) {
        return IntStream.range(firstId, nextId).map(this::offsetOf).reduce(-1, Math::max) + 1;
    }

    boolean hasForgottenBetween(int after, int before) {
        Integer next = forgotten.higher(after);
        return next != null && next < before;
    }
}
