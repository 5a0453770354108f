package dev.ordo.ops.faults.history;

/**
 * What a writer was told about records with consecutive ids.
 *
 * @param offset that of the first, or else {@link #NOT_WRITTEN} or {@link #UNKNOWN}
 */
public record Verdict(int id, int count, long offset) {
    public static final long NOT_WRITTEN = -1;
    public static final long UNKNOWN = -2;

    public boolean acknowledged() {
        return offset >= 0;
    }

    public int nextId() {
        return id + count;
    }

    @Override
    public String toString() {
        String told = acknowledged() ? "at " + offset : offset == UNKNOWN ? "unknown" : "not written";
        return "ids [%d, %d) %s".formatted(id, nextId(), told);
    }
}
