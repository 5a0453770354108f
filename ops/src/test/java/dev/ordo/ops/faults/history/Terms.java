package dev.ordo.ops.faults.history;

/**
 * What an append asks besides being written.
 *
 * @param key its idempotency key, which is the id of the first record that was sent with it
 */
public record Terms(int key, long nextOffset, long epoch) {
    public static final long NO_EPOCH = 0;

    private static final int ABSENT = -1;

    public static final Terms NONE = new Terms(ABSENT, ABSENT, NO_EPOCH);

    public Terms withKey(int newKey) {
        return new Terms(newKey, nextOffset, epoch);
    }

    public Terms ifNextOffset(long offset) {
        return new Terms(key, offset, epoch);
    }

    public Terms ifEpoch(long newEpoch) {
        return new Terms(key, nextOffset, newEpoch);
    }

    public boolean hasKey() {
        return key != ABSENT;
    }

    public boolean hasNextOffset() {
        return nextOffset != ABSENT;
    }

    public boolean hasEpoch() {
        return epoch != NO_EPOCH;
    }

    @Override
    public String toString() {
        return "[%s%s%s ]"
                .formatted(
                        hasKey() ? " key " + key : "",
                        hasNextOffset() ? " if next_offset " + nextOffset : "",
                        hasEpoch() ? " if epoch " + epoch : "");
    }
}
