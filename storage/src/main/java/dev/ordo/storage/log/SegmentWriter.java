package dev.ordo.storage.log;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Linux;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.SyncMode;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends to a new Chronicle Queue, which is mapped in one piece. A queue is never opened for writing a second time:
 * Chronicle cannot tell which of its pages survived a crash. The lock keeps {@link #close} from unmapping memory in use.
 */
final class SegmentWriter {
    static {
        ChronicleSettings.apply();
    }

    /** Chronicle names a queue file for its day, and the clock here stays at the epoch so that it never rolls. */
    static final String QUEUE_FILE = "19700101F.cq4";

    static final String LOCK_FILE = "metadata.cq4t";

    /** The largest unit in which the kernel caches a file. A store needs disk blocks for all of its unit. */
    static final int HUGE_PAGE = 2 << 20;

    /** In place of a position: something else has changed the file, and nothing more can be appended to it. */
    static final int HARMED = -1;

    private static final Logger LOG = LoggerFactory.getLogger(SegmentWriter.class);

    /** How often a busy segment looks whether its file is still there and whole. */
    private static final long LOOK_NANOS = MILLISECONDS.toNanos(5);

    private static final int LOCK_FILE_BYTES = 128 << 10;
    private static final int FIRST_ALLOCATION = 64 << 10;

    /** An excerpt can be a quarter of a block. */
    private static final long MIN_BLOCK_BYTES = 128 << 20;

    // Chronicle's own index, which only stock tools use: small, but enough for the largest segment of empty excerpts.
    private static final int INDEX_COUNT = 256;
    private static final int INDEX_SPACING = 1024;

    /** A segment is busy if it takes a huge page in less than this. */
    private static final long BUSY_NANOS = MILLISECONDS.toNanos(250);

    private final Path file;
    private final long blockBytes;
    private final ChronicleQueue queue;
    private final ExcerptAppender appender;
    private final ByteBuffer header = ByteBuffer.allocate(ExcerptFormat.HEADER_BYTES);
    private final CRC32C crc = new CRC32C();

    /** Where the file is mapped; 0 before the first append and after closing. */
    private long address;

    private int end = ExcerptFormat.MAX_OVERHEAD;
    private long allocated = FIRST_ALLOCATION;
    private long allocatedAtNanos = System.nanoTime();
    private boolean busy;
    private long lookedAtNanos = System.nanoTime();
    private boolean empty = true;
    /** Random, because the shards of an evenly loaded topic fill their pages all at the same moment. */
    private final int writeBehindLag = ThreadLocalRandom.current().nextInt(HUGE_PAGE);
    /** Not from the start: every append touches Chronicle's header there. */
    private int sentToDisk = FIRST_ALLOCATION;

    SegmentWriter(Path directory, long segmentBytes) {
        file = directory.resolve(QUEUE_FILE);
        blockBytes = Math.max(MIN_BLOCK_BYTES, segmentBytes & -HUGE_PAGE) + 4L * HUGE_PAGE;
        // Creating a queue already stores into both mappings. Chronicle adopts a file that ends in ".precreated".
        createAllocated(directory.resolve(LOCK_FILE), LOCK_FILE_BYTES);
        createAllocated(directory.resolve(QUEUE_FILE.replace(".cq4", ".precreated")), FIRST_ALLOCATION);
        queue = SingleChronicleQueueBuilder.binary(directory)
                .rollCycle(RollCycles.FAST_DAILY)
                .timeProvider(() -> 0)
                .blockSize(blockBytes)
                .indexCount(INDEX_COUNT)
                .indexSpacing(INDEX_SPACING)
                .syncMode(SyncMode.NONE)
                .checkInterrupts(false)
                .build();
        try {
            appender = queue.createAppender();
            try (DocumentContext first = appender.writingDocument()) {
                first.rollbackOnClose(); // It was opened only to make Chronicle create and map the file.
                address = first.wire().bytes().addressForWrite(0);
            }
        } catch (RuntimeException e) {
            queue.close();
            throw e;
        }
    }

    private static void createAllocated(Path path, int bytes) {
        Disk.create(path, () -> Files.createFile(path));
        Linux.allocate(path, 0, bytes);
    }

    /**
     * Appends an excerpt and returns the position of its document, or {@link #HARMED}. If the disk is full, nothing is
     * written.
     */
    synchronized int append(Excerpt excerpt) {
        if (address == 0) {
            throw new IllegalStateException(file + " is closed");
        }
        long through = (long) end + excerpt.payload().remaining() + 2 * ExcerptFormat.MAX_OVERHEAD;
        long now = System.nanoTime();
        if (through > allocated || now - lookedAtNanos > LOOK_NANOS) {
            lookedAtNanos = now;
            // A store past the end of a mapped file is a fault, and one into a deleted file is lost.
            if (file.toFile().length() < blockBytes) {
                LOG.warn("Going on in a new segment, because {} was cut short or deleted", file);
                return HARMED;
            }
        }
        allocateThrough(through);
        try {
            return write(excerpt);
        } catch (RuntimeException | InternalError | AssertionError e) {
            if (empty) {
                throw e;
            }
            LOG.warn("Going on in a new segment, because {} cannot be appended to: {}", file, e.toString());
            return HARMED;
        }
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private int write(Excerpt excerpt) {
        writeBehind();
        ByteBuffer payload = excerpt.payload();
        try (DocumentContext document = appender.writingDocument()) {
            try {
                Bytes<?> bytes = document.wire().bytes();
                int start = (int) bytes.writePosition() - ExcerptFormat.WORD_BYTES;
                // Chronicle finds its place by the file's header and the last length word, and damage can be in either.
                if (!empty && (start < end || start > end + ExcerptFormat.MAX_OVERHEAD)) {
                    throw new IllegalStateException("its last excerpt ends at byte " + end + ", not " + start);
                }
                ExcerptFormat.writeHeader(excerpt, start, header, crc);
                bytes.write(header.array(), 0, ExcerptFormat.HEADER_BYTES);
                bytes.write(payload.array(), payload.arrayOffset() + payload.position(), payload.remaining());
                end = ExcerptFormat.aligned((int) bytes.writePosition());
                empty = false;
                return start;
            } catch (RuntimeException | Error e) {
                document.rollbackOnClose();
                throw e;
            }
        }
    }

    /** The byte after the last excerpt. */
    synchronized int end() {
        return end;
    }

    /**
     * Sends full pages to the disk as they come. Left for a checkpoint, hundreds of MiB would go at once, and every fsync of
     * the journal would queue behind them.
     */
    private void writeBehind() {
        int full = (end - writeBehindLag) & -HUGE_PAGE;
        if (full > sentToDisk) {
            Linux.startWriting(file, sentToDisk, full);
            sentToDisk = full;
        }
    }

    /** Allocates to a boundary that no unit of the page cache crosses. */
    private void allocateThrough(long position) {
        if (position <= allocated) {
            return;
        }
        long boundary =
                position <= HUGE_PAGE ? Long.highestOneBit(position - 1) << 1 : (position + HUGE_PAGE - 1) & -HUGE_PAGE;
        Linux.allocate(file, allocated, boundary);
        allocated = boundary;

        // Huge pages are the cheapest to fill, but a force writes a page whole: a quiet shard is better off without.
        long now = System.nanoTime();
        boolean busyNow = boundary > HUGE_PAGE && now - allocatedAtNanos < BUSY_NANOS;
        if (busyNow != busy) {
            Linux.useHugePages(address + HUGE_PAGE, blockBytes - HUGE_PAGE, busyNow);
        }
        busy = busyNow;
        allocatedAtNanos = now;
    }

    /** Takes a range out of the mapping, so that the kernel can free its pages. */
    synchronized void detach(int from, int to) {
        if (address != 0) {
            Linux.detach(address + from, to - from);
        }
    }

    synchronized void close() {
        address = 0;
        appender.close();
        queue.close();
    }
}
