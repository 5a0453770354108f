package dev.ordo.storage.log;

import java.util.function.IntToLongFunction;

/** Binary search over keys that may repeat. */
final class Sorted {
    private Sorted() {}

    /** The first of {@code count} ascending keys that exceeds a value, or {@code count} if none does. */
    static int firstAbove(int count, IntToLongFunction keys, long value) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (keys.applyAsLong(middle) > value) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
