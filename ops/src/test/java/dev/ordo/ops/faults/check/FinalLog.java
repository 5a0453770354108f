package dev.ordo.ops.faults.check;

import dev.ordo.ops.faults.history.Run;
import java.util.Arrays;
import java.util.List;

/** A replica's records, to be looked up by offset and by id. */
final class FinalLog {
    static final int ABSENT = -2;

    private final List<Run> runs;
    private final int[] ids;
    private final long[] timestamps;
    private final int[] offsets;

    /** Only ids below the limit can be looked up: a larger one was never sent, and must not size an array. */
    FinalLog(Replica replica, int idLimit) {
        runs = replica.runs();
        ids = new int
                [Math.toIntExact(runs.stream().mapToLong(Run::nextOffset).max().orElse(0))];
        timestamps = new long[ids.length];
        offsets = new int[idLimit];
        Arrays.fill(ids, ABSENT);
        Arrays.fill(offsets, ABSENT);
        for (Run run : runs) {
            for (int i = 0; i < run.count(); i++) {
                int offset = (int) run.offset() + i;
                int id = run.id() + i;
                ids[offset] = id;
                timestamps[offset] = run.timestamp();
                if (id >= 0 && id < idLimit && offsets[id] == ABSENT) {
                    offsets[id] = offset;
                }
            }
        }
    }

    List<Run> runs() {
        return runs;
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
}
