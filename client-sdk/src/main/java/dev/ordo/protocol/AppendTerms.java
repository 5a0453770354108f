package dev.ordo.protocol;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a log checks before it writes a batch.
 *
 * @param nextOffset the offset at which the batch must start
 * @param epoch the writer epoch that must be in force, where 0 stands for no fence. Left out, it counts as 0
 * @param key makes the batch a duplicate if an earlier append had this key
 * @param independent whether it may be written although the producer's request before it was refused. If not, it is
 *     refused alike, so that a pipelining producer never writes after a gap
 */
public record AppendTerms(
        @Nullable Long nextOffset,
        @Nullable Long epoch,
        @Nullable IdempotencyKey key,
        boolean independent) {
    /** For a pipelining producer with no fence to pass. */
    public static final AppendTerms NONE = new AppendTerms(null, null, null, false);

    public static final int MAX_BYTES = 1 + 5 * Long.BYTES;

    private static final int INDEPENDENT = 1;
    private static final int NEXT_OFFSET = 2;
    private static final int EPOCH = 4;
    private static final int KEY = 8;

    /** Throws {@code invalid_request} for a negative number. */
    public AppendTerms {
        checkNotNegative("if.next_offset", nextOffset);
        checkNotNegative("if.epoch", epoch);
    }

    /** For a batch that stands alone, whatever became of its producer's earlier ones. */
    public static AppendTerms independent(
            @Nullable Long nextOffset, @Nullable Long epoch, @Nullable IdempotencyKey key) {
        return new AppendTerms(nextOffset, epoch, key, true);
    }

    /** For a producer whose batches must each follow the one before. */
    public static AppendTerms pipelined(@Nullable Long epoch) {
        return new AppendTerms(null, epoch, null, false);
    }

    /** Writes a byte of flags, and then the terms that they name. */
    public ByteBuf writeTo(ByteBuf out) {
        out.writeByte((independent ? INDEPENDENT : 0)
                | (nextOffset != null ? NEXT_OFFSET : 0)
                | (epoch != null ? EPOCH : 0)
                | (key != null ? KEY : 0));
        if (nextOffset != null) {
            out.writeLong(nextOffset);
        }
        if (epoch != null) {
            out.writeLong(epoch);
        }
        if (key != null) {
            out.writeLong(key.high()).writeLong(key.low()).writeLong(key.digest());
        }
        return out;
    }

    /** Refuses a flag that it does not know, so that a newer client's condition never becomes a plain write. */
    public static AppendTerms readFrom(ByteBuffer in) {
        int flags = in.get();
        if (flags == 0) {
            return NONE;
        }
        if ((flags & ~(INDEPENDENT | NEXT_OFFSET | EPOCH | KEY)) != 0) {
            throw ProblemException.invalid("an append's flags, 0x%02x, name an unknown term".formatted(flags & 0xff));
        }
        return new AppendTerms(
                (flags & NEXT_OFFSET) != 0 ? in.getLong() : null,
                (flags & EPOCH) != 0 ? in.getLong() : null,
                (flags & KEY) != 0 ? new IdempotencyKey(in.getLong(), in.getLong(), in.getLong()) : null,
                (flags & INDEPENDENT) != 0);
    }

    static void checkNotNegative(String field, @Nullable Long value) {
        if (value != null && value < 0) {
            throw ProblemException.invalid("'%s' must be 0 or more, not %d".formatted(field, value));
        }
    }
}
