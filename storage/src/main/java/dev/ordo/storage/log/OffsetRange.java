package dev.ordo.storage.log;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Offsets from {@code start} up to, but not including, {@code end}. Never empty. */
public record OffsetRange(long start, long end) {
    public OffsetRange {
        if (start < 0 || end <= start) {
            throw new IllegalArgumentException("not a range: [%d, %d)".formatted(start, end));
        }
    }

    public boolean contains(long offset) {
        return start <= offset && offset < end;
    }

    /** What a trim before an offset leaves of this range. */
    public Optional<OffsetRange> from(long offset) {
        return offset < end ? Optional.of(new OffsetRange(Math.max(start, offset), end)) : Optional.empty();
    }

    /** What is left of this range without some others, in order. */
    public List<OffsetRange> without(List<OffsetRange> others) {
        List<OffsetRange> sorted = new ArrayList<>(others);
        sorted.sort((a, b) -> Long.compare(a.start, b.start));
        List<OffsetRange> left = new ArrayList<>();
        long next = start;
        for (OffsetRange other : sorted) {
            if (next < Math.min(other.start, end)) {
                left.add(new OffsetRange(next, Math.min(other.start, end)));
            }
            next = Math.max(next, other.end);
        }
        if (next < end) {
            left.add(new OffsetRange(next, end));
        }
        return left;
    }

    /** For people, and so with the last offset rather than the end. */
    @Override
    public String toString() {
        return end - start == 1 ? "offset " + start : "offsets " + start + " to " + (end - 1);
    }
}
