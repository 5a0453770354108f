package dev.ordo.ops.faults.check;

import java.util.List;

/**
 * What one broker holds of a topic's sequencer.
 *
 * @param startOffset where the topic starts
 * @param cuts from the one that has the start offset on
 */
public record CutLog(int broker, long startOffset, List<Cut> cuts) {
    /** Each shard's length before it and after it. */
    public record Cut(long timestamp, List<Long> before, List<Long> after) {
        long firstOffset() {
            return before.stream().mapToLong(length -> length).sum();
        }

        long nextOffset() {
            return after.stream().mapToLong(length -> length).sum();
        }
    }

    long length() {
        return cuts.isEmpty() ? startOffset : cuts.get(cuts.size() - 1).nextOffset();
    }
}
