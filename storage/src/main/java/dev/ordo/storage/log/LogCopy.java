package dev.ordo.storage.log;

import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.file.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * Writes a new shard log from replicas that are only looked at. It copies excerpts and not files, so every checksum is
 * checked, repairs are merged in, and neither the holes of sparse files nor trimmed records take space.
 */
public final class LogCopy implements AutoCloseable {
    private static final int READ_BYTES = 1 << 20;

    private final ShardLog log;
    private final LongConsumer progress;

    /** Makes the folder. {@code progress} hears of the bytes of each excerpt. */
    public LogCopy(Path replicaDirectory, LongConsumer progress) {
        Disk.createDirectories(replicaDirectory);
        log = ShardLog.open(replicaDirectory, ShardLogOptions.DEFAULT, new RecentBytes(0), null);
        this.progress = progress;
    }

    /** Leaves out what is before an offset, whether or not it was copied already. */
    public void trim(long before) {
        log.staging().trim(before);
    }

    /** Goes on to an offset, each excerpt from the first source that has it intact. Stops at a range that none has, and returns it. */
    public Optional<OffsetRange> copyUntilDamage(List<LogInspection> sources, long end) {
        for (long offset = log.staging().nextOffset();
                offset < end;
                offset = log.staging().nextOffset()) {
            long readableFrom = copySome(sources, offset, end);
            if (readableFrom > offset) {
                return Optional.of(new OffsetRange(offset, readableFrom));
            }
        }
        return Optional.empty();
    }

    /** Goes on to an offset, and leaves a hole wherever no source has the records. */
    public void copy(List<LogInspection> sources, long end) {
        for (Optional<OffsetRange> damage = copyUntilDamage(sources, end);
                damage.isPresent();
                damage = copyUntilDamage(sources, end)) {
            skip(damage.get());
        }
    }

    /** Leaves a hole, which reads as damage, so that later records keep their offsets. */
    public void skip(OffsetRange damage) {
        log.staging().skip(damage);
    }

    /** Returns the first offset, this one or a later one, that some source can read. */
    private long copySome(List<LogInspection> sources, long offset, long end) {
        long readableFrom = end;
        for (LogInspection source : sources) {
            if (offset < source.startOffset()) {
                readableFrom = Math.min(readableFrom, source.startOffset());
            } else if (offset < source.nextOffset()) {
                try {
                    source.read(offset, READ_BYTES).stream()
                            .filter(excerpt -> excerpt.nextOffset() <= end)
                            .forEach(this::append);
                    if (log.staging().nextOffset() > offset) {
                        return offset;
                    }
                } catch (DamagedRangeException e) {
                    readableFrom = Math.min(readableFrom, e.range().end());
                }
            }
        }
        return readableFrom;
    }

    private void append(Excerpt excerpt) {
        log.staging().append(excerpt);
        progress.accept(excerpt.payload().remaining());
    }

    /** Makes the copy the log's own records. The log takes appends until this is closed. */
    public ShardLog adopt() {
        log.adopt(log.staging().nextOffset());
        return log;
    }

    /** Leaves the copy staged, as one from a peer would be: a replica that is filled asks only for what follows it. */
    public void keepStaged() {
        log.staging().force();
    }

    @Override
    public void close() {
        log.close();
    }
}
