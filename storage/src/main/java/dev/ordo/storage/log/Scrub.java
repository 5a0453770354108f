package dev.ordo.storage.log;

import dev.ordo.storage.file.UncachedReads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;

/** Checks shard logs against the disk itself, where the page cache could hide rot for months. For one thread. */
public final class Scrub {
    private final UncachedReads disk = new UncachedReads();
    private final IntConsumer pace;

    /** The pace hears the size of each read before it is made, and may wait, or throw to end the check. */
    public Scrub(IntConsumer pace) {
        this.pace = pace;
    }

    /** Reads all that a log holds now. Its watcher hears of what is found. */
    public void check(ShardLog log) {
        for (Segment segment : log.content().all()) {
            segment.survey((from, to) -> {
                pace.accept(to - from);
                log.requireOpen();
                return read(segment.files().queue(), from, to);
            });
        }
    }

    private ByteBuffer read(QueueFile queue, int from, int to) {
        try {
            return disk.read(queue.path(), from, to - from);
        } catch (IOException e) {
            // An ordinary read can tell a missing file or a bad block from a file system that has no direct I/O.
            return queue.read(from, to);
        }
    }
}
