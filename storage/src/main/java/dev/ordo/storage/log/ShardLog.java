package dev.ordo.storage.log;

import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.file.Disk;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The committed records of one replica. Appends are not durable by themselves: a checkpoint stores the manifest of a
 * forced {@link Mark}, a restart opens the log as of that manifest, and the journal replays the rest.
 *
 * <p>{@link #append}, {@link #mark} and {@link #adopt} belong to the apply thread. Any thread may call the others, and
 * readers never take the lock that those three hold.
 */
public final class ShardLog implements AutoCloseable {
    private volatile long startOffset;
    private final SegmentChain chain;
    private final Staging staging;
    private final Patches patches;
    private final RecentExcerpts recent;
    private volatile Consumer<Damage> watcher = damage -> {};

    /** Raised last, so a reader that sees an offset below it finds that offset in the chain. */
    private volatile long nextOffset;

    private volatile boolean keepRecent;
    private volatile boolean closed;

    private ShardLog(Path replicaDirectory, ShardLogOptions options, RecentBytes memory, Manifest live) {
        startOffset = live.startOffset();
        nextOffset = live.nextOffset();
        recent = new RecentExcerpts(memory);
        Manifest staged = Staging.recover(replicaDirectory, live);
        List<Extent> patched = Patches.recover(replicaDirectory, live.nextOffset());
        List<Extent> kept = Stream.of(live.extents(), staged.extents(), patched)
                .flatMap(List::stream)
                .toList();
        SegmentDirectory directory =
                new SegmentDirectory(replicaDirectory, options, kept, damage -> watcher.accept(damage));
        patches = new Patches(replicaDirectory, directory, patched, this::requireOpen);
        chain = new SegmentChain(directory, live);
        staging =
                new Staging(replicaDirectory, new SegmentChain(directory, staged), this::nextOffset, this::requireOpen);
    }

    /**
     * Opens the log as of a manifest from {@link Mark#force}, or empty if there is none. Whatever the directory holds
     * beyond that is deleted. No record is read, so damage shows only when a read or a {@link Scrub} meets it.
     */
    public static ShardLog open(
            Path replicaDirectory, ShardLogOptions options, RecentBytes recent, byte @Nullable [] manifest) {
        return new ShardLog(
                replicaDirectory, options, recent, manifest == null ? Manifest.EMPTY : Manifest.decode(manifest));
    }

    /**
     * Loads Chronicle, which would otherwise delay a process's first append by some hundreds of milliseconds. Creates
     * the scratch directory, and deletes it with all that is in it.
     */
    public static void warmUp(Path scratchDirectory) {
        try (ShardLog log = open(scratchDirectory, ShardLogOptions.DEFAULT, new RecentBytes(0), null)) {
            log.append(0, 1, ByteBuffer.allocate(1));
        } finally {
            Disk.deleteTree(scratchDirectory);
        }
    }

    public long startOffset() {
        return startOffset;
    }

    public long nextOffset() {
        return nextOffset;
    }

    /**
     * Whether this replica feeds readers. If so, what is appended stays in memory for a while. If not, as at first, it
     * also leaves the page cache once it is forced.
     */
    public void keepRecent(boolean keep) {
        keepRecent = keep;
        if (!keep) {
            recent.clear();
        }
    }

    /**
     * Gives the next {@code count} offsets to a payload. Timestamps must never go back. On a full disk this throws
     * {@link java.io.UncheckedIOException} and leaves the log as it was.
     */
    public synchronized Excerpt append(long timestamp, int count, ByteBuffer payload) {
        requireOpen();
        Excerpt excerpt = new Excerpt(nextOffset, count, timestamp, payload);
        chain.append(excerpt);
        if (keepRecent) {
            recent.add(excerpt);
        }
        nextOffset = excerpt.nextOffset();
        return excerpt;
    }

    /**
     * Drops the records before an offset, which may be inside an excerpt. Does no I/O, and nothing at all if the log starts
     * there or later. The files go once a checkpoint no longer lists them.
     *
     * @throws IllegalArgumentException if the offset is beyond {@link #nextOffset}
     */
    public synchronized void trim(long before) {
        requireOpen();
        if (before > nextOffset) {
            throw new IllegalArgumentException("the log ends at " + nextOffset + " and cannot start at " + before);
        }
        startOffset = Math.max(startOffset, before);
    }

    /** The log as it is now. Does no I/O. */
    public synchronized Mark mark() {
        requireOpen();
        recent.shrink();
        return new Mark(startOffset, chain.segments(), !keepRecent, this::requireOpen);
    }

    /** Like {@link #read}, but from memory only, so an event loop may call it. Null if the offset is not there. */
    public @Nullable List<Excerpt> readRecent(long offset, int maxBytes) {
        long end = endOfRead(offset);
        return offset >= end ? List.of() : recent.read(offset, end, maxBytes);
    }

    /**
     * Reads whole excerpts from disk: the one that holds an offset, whatever its size, and then as many as keep the
     * payloads within {@code maxBytes}. Empty at or past the tail.
     *
     * @throws DamagedRangeException if the first of them is damaged. Damage further on only ends the list early
     */
    public List<Excerpt> read(long offset, int maxBytes) {
        long end = endOfRead(offset);
        try {
            return content().read(offset, end, maxBytes);
        } catch (DamagedRangeException e) {
            requireOpen(); // Files that were deleted after closing are not damage.
            throw e;
        }
    }

    LogContent content() {
        return new LogContent(chain.segments(), patches.segments());
    }

    private long endOfRead(long offset) {
        requireOpen();
        if (offset < startOffset) {
            throw new IllegalArgumentException("offset " + offset + " is before the log's start, " + startOffset);
        }
        return nextOffset;
    }

    /** The first offset with this timestamp or a later one, or the next offset if there is none. Reads from disk. */
    public long offsetAt(long timestampMillis) {
        long end = endOfRead(startOffset);
        return content().offsetAt(timestampMillis, startOffset, end);
    }

    /** The watcher hears of damage on the thread that found it, perhaps more than once, and must not block. */
    public void watch(Consumer<Damage> watcher) {
        this.watcher = watcher;
    }

    /** The ranges that have been found unreadable since the log was opened, and not repaired. Does no I/O. */
    public List<OffsetRange> damage() {
        return content().damage();
    }

    /** Where a repair puts a peer's copy of a damaged range. */
    public Patches patches() {
        return patches;
    }

    /** Where a copier puts the range that this replica lacks. */
    public Staging staging() {
        return staging;
    }

    /**
     * Makes the log end exactly at an offset between two excerpts, by taking over staged segments, or by dropping its
     * own end. No file that the last checkpoint lists is changed, so that checkpoint stays valid until the next.
     *
     * @throws IllegalStateException if the offset is beyond {@link Staging#nextOffset}
     */
    public synchronized void adopt(long nextOffset) {
        requireOpen();
        long end = this.nextOffset;
        if (nextOffset < startOffset) {
            throw new IllegalArgumentException("the log starts at " + startOffset + " and cannot end at " + nextOffset);
        }
        if (nextOffset > end) {
            chain.seal();
            List<Segment> joined = new ArrayList<>(chain.segments());
            joined.addAll(staging.take(end, nextOffset));
            chain.replace(joined);
            recent.clear();
            this.nextOffset = nextOffset;
            if (!damage().isEmpty()) {
                watcher.accept(Damage.RECORDS);
            }
        } else if (nextOffset < end) {
            List<Segment> shorter = chain.sealedWithin(0, nextOffset);
            this.nextOffset = nextOffset;
            chain.replace(shorter);
            recent.clear();
        }
    }

    public boolean isOpen() {
        return !closed;
    }

    void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the shard log is closed");
        }
    }

    /** Seals the segments that are being written. Forces nothing: what no checkpoint lists is dropped at the next open. */
    @Override
    public synchronized void close() {
        closed = true;
        recent.clear();
        try {
            chain.seal();
        } finally {
            staging.close();
            patches.close();
        }
    }
}
