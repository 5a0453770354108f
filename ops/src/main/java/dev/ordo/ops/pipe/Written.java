package dev.ordo.ops.pipe;

import java.util.List;
import java.util.stream.Collectors;

/**
 * What became of each line of the input. Shards fail one by one, so the end can be ragged. A line after {@code
 * throughLine} that is in neither list was not written.
 *
 * @param records how many are known to be written, in all
 * @param throughLine every record up to this line is written
 */
record Written(long records, long throughLine, List<LineRange> alsoWritten, List<LineRange> unknown) {
    private static final int MAX_RANGES_IN_A_SENTENCE = 8;

    /** Both ends are included, as in an editor. */
    record LineRange(long first, long last) {
        long lines() {
            return last - first + 1;
        }

        @Override
        public String toString() {
            return first == last ? Long.toString(first) : first + "-" + last;
        }
    }

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Whether {@link #sentence} names every line, and not only their number. */
    boolean fitsASentence() {
        return alsoWritten.size() + unknown.size() <= MAX_RANGES_IN_A_SENTENCE;
    }

    /** What whoever must carry on needs to know. */
    String sentence() {
        String prefix = "Everything through line %d was written (%s)"
                .formatted(throughLine, count(records - lines(alsoWritten), "record"));
        if (alsoWritten.isEmpty() && unknown.isEmpty()) {
            return records == 0 ? "Nothing was written." : prefix + ", and nothing after.";
        }
        return (throughLine == 0 ? "" : prefix + ". ")
                + list(throughLine == 0 ? "Written" : "Also written", alsoWritten)
                + list("Perhaps written", unknown)
                + "Nothing else was written.";
    }

    private String list(String label, List<LineRange> ranges) {
        if (ranges.isEmpty()) {
            return "";
        } else if (!fitsASentence()) {
            return "%s: %d of lines %d-%d. "
                    .formatted(
                            label,
                            lines(ranges),
                            ranges.get(0).first(),
                            ranges.get(ranges.size() - 1).last());
        }
        return ranges.stream()
                .map(LineRange::toString)
                .collect(Collectors.joining(", ", label + (lines(ranges) == 1 ? ": line " : ": lines "), ". "));
    }

    private static long lines(List<LineRange> ranges) {
        return ranges.stream().mapToLong(LineRange::lines).sum();
    }
}
