package dev.ordo.storage.log;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ordo.storage.file.Blocks;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Linux;
import dev.ordo.storage.file.Room;
import java.io.UncheckedIOException;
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

    /** From this size on, one system call costs less than a fault for each page of the mapping. */
    private static final int UNMAPPED_BYTES = 32 << 10;

    /** From this size on, waiting for the disk costs less than filling the page cache and emptying it again. */
    private static final int UNCACHED_BYTES = 128 << 10;

    /** Written ahead, so that Chronicle's first stores find their pages and bring in no others. */
    private static final byte[] FIRST_PAGES = new byte[2 * Blocks.BYTES];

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
    private long lookedAtNanos = System.nanoTime();
    private boolean empty = true;
    /** Starts at random, because the shards of an evenly loaded topic fill their pages all at the same moment. */
    private int cachedSinceSent = -ThreadLocalRandom.current().nextInt(HUGE_PAGE);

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
            Linux.avoidReadAhead(address, blockBytes);
        } catch (RuntimeException e) {
            queue.close();
            throw e;
        }
    }

    private static void createAllocated(Path path, int bytes) {
        Disk.create(path, () -> Files.createFile(path));
        Linux.allocate(path, 0, bytes);
        Room.take(path, Room.Claim.RECORDS, FIRST_PAGES.length, () -> Files.write(path, FIRST_PAGES, WRITE));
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
            // A write that the disk has failed must stop the broker.
            if (empty || (e instanceof UncheckedIOException && !Files.notExists(file))) {
                throw e;
            }
            LOG.warn("Going on in a new segment, because {} cannot be appended to: {}", file, e.toString());
            return HARMED;
        }
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private int write(Excerpt excerpt) {
        writeBehind();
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
                writePayload(excerpt.payload(), bytes);
                end = ExcerptFormat.aligned((int) bytes.writePosition());
                empty = false;
                return start;
            } catch (RuntimeException | Error e) {
                document.rollbackOnClose();
                throw e;
            }
        }
    }

    /** The whole blocks of a large payload go around the mapping, into the gap that Chronicle is told to leave. */
    @SuppressWarnings("ByteBufferBackingArray")
    private void writePayload(ByteBuffer payload, Bytes<?> document) {
        int length = payload.remaining();
        int head = length < UNMAPPED_BYTES ? length : (int) -document.writePosition() & (Blocks.BYTES - 1);
        int middle = (length - head) & -Blocks.BYTES;
        boolean cached = middle < UNCACHED_BYTES;
        int from = payload.arrayOffset() + payload.position();
        document.write(payload.array(), from, head);
        if (middle > 0) {
            ByteBuffer blocks = payload.slice(payload.position() + head, middle);
            long position = document.writePosition();
            Room.take(file, Room.Claim.RECORDS, middle, () -> Blocks.write(file, position, blocks, cached));
            document.writeSkip(middle);
        }
        document.write(payload.array(), from + head + middle, length - head - middle);
        cachedSinceSent += cached ? length : Blocks.BYTES;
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
        int full = end & -Blocks.BYTES;
        if (cachedSinceSent >= HUGE_PAGE && full > sentToDisk) {
            detach(sentToDisk, full);
            Linux.startWriting(file, sentToDisk, full);
            sentToDisk = full;
            cachedSinceSent = 0;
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
    }

    /**
     * Takes a range out of the mapping, so that the kernel can free its pages. Do it before they are written: the kernel
     * would else write-protect them one by one, and interrupt the other cores for each.
     */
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
