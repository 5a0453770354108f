package dev.ordo.storage.log;

import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.file.Disk;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The committed records of one replica. Appends are not durable by themselves: a checkpoint stores the manifest of a
 * forced {@link Mark}, a restart opens the log as of that manifest, and the journal replays the rest. A {@link #trim}
 * likewise counts at once, but changes no file until a stored manifest has it: see {@link #reclaim}.
 *
 * <p>{@link #append}, {@link #mark} and {@link #adopt} belong to the apply thread. Any thread may call the others, and
 * readers never take the lock that those three hold.
 */
public final class ShardLog implements AutoCloseable {
    private final AtomicLong startOffset;
    private final SegmentChain chain;
    private final Staging staging;
    private final Patches patches;
    private final Reclamation reclamation;
    private final RecentExcerpts recent;
    private volatile Consumer<Damage> watcher = damage -> {};

    /** Raised last, so a reader that sees an offset below it finds that offset in the chain. */
    private volatile long nextOffset;

    private volatile boolean keepRecent;
    private volatile boolean closed;

    private ShardLog(Path replicaDirectory, ShardLogOptions options, RecentBytes memory, Manifest live) {
        startOffset = new AtomicLong(live.startOffset());
        nextOffset = live.nextOffset();
        recent = new RecentExcerpts(memory);
        Manifest staged = Staging.recover(replicaDirectory, live);
        List<Extent> patched = Patches.recover(replicaDirectory, live.startOffset(), live.nextOffset());
        List<Extent> kept = Stream.of(live.extents(), staged.extents(), patched)
                .flatMap(List::stream)
                .toList();
        SegmentDirectory directory =
                new SegmentDirectory(replicaDirectory, options, kept, damage -> watcher.accept(damage));
        patches = new Patches(replicaDirectory, directory, patched, this::requireOpen);
        chain = new SegmentChain(directory, live);
        staging = new Staging(replicaDirectory, directory, staged, this::nextOffset, this::requireOpen);
        reclamation = new Reclamation(chain, staging, patches, live);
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
        return startOffset.get();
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
     * Drops the records before an offset, which may be inside an excerpt. Never waits, and does nothing if the log starts
     * there or later.
     *
     * @throws IllegalArgumentException if the offset is beyond {@link #nextOffset}
     */
    public void trim(long before) {
        if (before > nextOffset) {
            throw new IllegalArgumentException("the log ends at " + nextOffset + " and cannot start at " + before);
        }
        startOffset.accumulateAndGet(before, Math::max);
    }

    /** Whether trimmed records still take disk space. */
    public boolean awaitsReclaim() {
        return startOffset() > reclamation.doneBefore();
    }

    /**
     * Frees the disk space of what a manifest counts as trimmed. That manifest must be durable, and no mark may be being
     * forced. Appends go on meanwhile, in a new segment if the trim has reached theirs.
     */
    public void reclaim(byte[] manifest) {
        reclamation.freeBefore(Manifest.decode(manifest).startOffset());
    }

    /** About how much disk space the records take, with those that await {@link #reclaim}. Does no I/O. */
    public long bytes() {
        return content().bytes();
    }

    /** The log as it is now. Does no I/O. */
    public synchronized Mark mark() {
        requireOpen();
        recent.shrink();
        return new Mark(this::startOffset, nextOffset, chain.segments(), !keepRecent, this::requireOpen);
    }

    /** Like {@link #read}, but from memory only, so an event loop may call it. Null if the offset is not there, or trimmed. */
    public @Nullable List<Excerpt> readRecent(long offset, int maxBytes) {
        long end = endOfRead();
        if (offset < startOffset()) {
            return null;
        }
        return offset >= end ? List.of() : recent.read(offset, end, maxBytes);
    }

    /**
     * Reads whole excerpts from disk: the one that holds an offset, whatever its size, and then as many as keep the
     * payloads within {@code maxBytes}. Empty at or past the tail.
     *
     * @throws TrimmedException if the offset is before the start. The first excerpt itself may begin before that
     * @throws DamagedRangeException if the first of them is damaged. Damage further on only ends the list early
     */
    public List<Excerpt> read(long offset, int maxBytes) {
        long end = endOfRead();
        try {
            return content().read(offset, end, maxBytes);
        } catch (DamagedRangeException e) {
            requireOpen(); // Files that were deleted after closing are not damage.
            throw e;
        }
    }

    LogContent content() {
        return new LogContent(chain.segments(), patches.segments(), this::startOffset);
    }

    private long endOfRead() {
        requireOpen();
        return nextOffset;
    }

    /**
     * The first offset with this timestamp or a later one, or the next offset if there is none. Reads from disk.
     *
     * @throws DamagedRangeException if damage may hide it. All records before the exception's offset are older
     */
    public long offsetAt(long timestampMillis) {
        long end = endOfRead();
        return Math.max(Math.min(end, content().offsetAt(timestampMillis, end)), startOffset());
    }

    /**
     * The last offset between two excerpts from which the log holds this many bytes, at least one, as they are stored. The
     * start offset if it holds fewer. Reads from disk.
     */
    public long offsetKeeping(long bytes) {
        long end = endOfRead();
        return Math.min(end, content().offsetKeeping(bytes));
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
     * own end, and trims it as far as {@link Staging#trim} says. No file that the last checkpoint lists is changed, so that
     * checkpoint stays valid until the next.
     *
     * @throws IllegalStateException if the offset is beyond {@link Staging#nextOffset}
     */
    public synchronized void adopt(long nextOffset) {
        requireOpen();
        long end = this.nextOffset;
        if (nextOffset > end) {
            chain.seal();
            List<Segment> taken = staging.take(end, nextOffset);
            // Before the end moves, or a reader could take the trimmed offsets in between for damage.
            trimAsStaged(nextOffset);
            chain.add(taken);
            recent.clear();
            this.nextOffset = nextOffset;
            if (!damage().isEmpty()) {
                watcher.accept(Damage.RECORDS);
            }
        } else if (nextOffset < end) {
            List<Segment> shorter = chain.sealedWithin(0, nextOffset);
            startOffset.accumulateAndGet(nextOffset, Math::min);
            this.nextOffset = nextOffset;
            chain.replace(shorter);
            recent.clear();
        }
        trimAsStaged(nextOffset);
    }

    private void trimAsStaged(long end) {
        startOffset.accumulateAndGet(Math.min(staging.startOffset(), end), Math::max);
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
    public void close() {
        reclamation.end();
        closeFiles();
    }

    private synchronized void closeFiles() {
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
