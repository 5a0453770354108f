package dev.ordo.ops.faults.history;

import java.util.ArrayList;
import java.util.List;

/** Records with consecutive ids, found at consecutive offsets with one timestamp. */
public record Run(long offset, int id, int count, long timestamp) {
    public long nextOffset() {
        return offset + count;
    }

    /** Folds records into runs, in the order that they were found. */
    public static final class Builder {
        private final List<Run> runs = new ArrayList<>();

        public void add(long offset, int id, long timestamp) {
            Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
            if (last != null
                    && last.id != Content.ALTERED
                    && last.nextOffset() == offset
                    && last.id + last.count == id
                    && last.timestamp == timestamp) {
                runs.set(runs.size() - 1, new Run(last.offset, last.id, last.count + 1, timestamp));
            } else {
                runs.add(new Run(offset, id, 1, timestamp));
            }
        }

        public List<Run> build() {
            return List.copyOf(runs);
        }
    }
}
