package dev.ordo.broker.retention;

import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.ShardLog;
import java.time.Duration;

/**
 * How far each limit lets one log be trimmed. Each answer is the log's start offset if there is too little to drop, and
 * finding that out again costs no read.
 *
 * <p>A log may pass a limit by a sixteenth, so that one which is appended to all the time is not trimmed all the time.
 */
public final class Expiry {
    private static final int SLACK_DIVISOR = 16;
    private static final long MAX_SLACK_MILLIS = 60_000;
    private static final long MAX_SLACK_BYTES = 64 << 20;

    private record Oldest(long offset, long timestamp) {}

    private record Fit(long nextOffset, long maxBytes, long keptFrom) {}

    private final ShardLog log;
    private final Contents contents;
    private Oldest oldest = new Oldest(-1, 0);
    private Fit fit = new Fit(-1, 0, 0);

    /** The log has the offsets and the times of the contents. */
    public Expiry(ShardLog log, Contents contents) {
        this.log = log;
        this.contents = contents;
    }

    /** Drops no record that is younger than the limit. */
    public long byAge(Duration maxAge, long nowMillis) {
        long start = contents.startOffset();
        long ageMillis = maxAge.toMillis();
        if (start >= log.nextOffset() || ageMillis >= nowMillis) {
            return start;
        }
        long keptSince = nowMillis - ageMillis;
        if (timestampAt(start) >= keptSince - Math.min(ageMillis / SLACK_DIVISOR, MAX_SLACK_MILLIS)) {
            return start;
        }
        try {
            return log.offsetAt(keptSince);
        } catch (DamagedRangeException e) {
            return e.offset(); // Its age is unknown until it is repaired, or an expired record follows it.
        }
    }

    /** Leaves at least the limit, and so the latest append whatever its size. */
    long bySize(long maxBytes) {
        long next = log.nextOffset();
        if (contents.bytes() - Math.min(maxBytes / SLACK_DIVISOR, MAX_SLACK_BYTES) <= maxBytes) {
            return contents.startOffset();
        }
        if (fit.nextOffset() != next || fit.maxBytes() != maxBytes) {
            fit = new Fit(next, maxBytes, contents.offsetKeeping(maxBytes));
        }
        return Math.max(fit.keptFrom(), contents.startOffset());
    }

    /** As early as can be if the record is damaged, so that the search decides. */
    private long timestampAt(long offset) {
        try {
            if (oldest.offset() != offset) {
                oldest = new Oldest(offset, log.read(offset, 0).get(0).timestamp());
            }
            return oldest.timestamp();
        } catch (DamagedRangeException e) {
            return Long.MIN_VALUE;
        }
    }
}
