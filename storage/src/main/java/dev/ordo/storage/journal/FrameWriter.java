package dev.ordo.storage.journal;

import dev.ordo.storage.file.Blocks;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The end of the journal: writes frames, forces them and applies them. {@link GroupCommit} lets one thread in. */
final class FrameWriter {
    private static final int BUFFER_BYTES = 2 << 20;
    private static final byte[] PADDING = new byte[Frame.BLOCK];

    private final FileRing ring;
    private final Groups groups;
    private final long salt;
    private final Journal.Listener listener;
    private final Runnable spareWanted;
    private final ByteBuffer buffer = Blocks.buffer(BUFFER_BYTES);

    private FileRing.@Nullable Use newest;
    private @Nullable AsynchronousFileChannel channel;

    // The housekeeper reads these too.
    private volatile int position;
    private volatile long nextSequence;
    private volatile long oldestNeeded;
    private volatile boolean sealed;

    FrameWriter(
            FileRing ring,
            Groups groups,
            long salt,
            Recovery.End end,
            Journal.Listener listener,
            Runnable spareWanted) {
        this.ring = ring;
        this.groups = groups;
        this.salt = salt;
        this.listener = listener;
        this.spareWanted = spareWanted;
        newest = end.file();
        position = end.position();
        nextSequence = end.nextSequence();
        oldestNeeded = end.oldestNeeded();
        sealed = end.sealed();
    }

    /** Makes the changes durable, in one frame unless a file ends among them. With no changes it writes a seal. */
    void write(List<Change> changes) {
        long started = System.nanoTime();
        int bytes = 0;
        int written = 0;
        do {
            List<Change> rest = changes.subList(written, changes.size());
            // A change that fits nowhere gets a file to itself, which grows.
            List<Change> first = rest.subList(0, Math.min(1, rest.size()));
            if (newest == null
                    || room()
                            < Frame.HEADER_BYTES
                                    + (first.isEmpty() ? 0 : first.get(0).size())) {
                advance(Frame.of(nextSequence, oldestNeeded, first));
            }
            List<Change> fitting = fitting(rest);
            bytes += writeFrame(fitting);
            written += fitting.size();
        } while (written < changes.size());
        sealed = changes.isEmpty();
        if (!sealed) {
            listener.written(bytes, changes.size(), System.nanoTime() - started);
        }
    }

    private long room() {
        return Objects.requireNonNull(newest).bytes() - position;
    }

    private List<Change> fitting(List<Change> changes) {
        long room = room() - Frame.HEADER_BYTES;
        int count = 0;
        while (count < changes.size() && changes.get(count).size() <= room) {
            room -= changes.get(count++).size();
        }
        return changes.subList(0, count);
    }

    private void advance(Frame first) {
        close();
        newest = ring.advance(first);
        position = 0;
        spareWanted.run();
    }

    private int writeFrame(List<Change> changes) {
        FileRing.Use use = Objects.requireNonNull(newest);
        Frame frame = Frame.of(nextSequence, oldestNeeded, changes);
        long location = Location.of(use.turn(), position);
        Disk.run(use.file().path(), () -> {
            if (channel == null) {
                channel = Blocks.openUncached(use.file().path());
            }
            put(channel, frame.encode(salt));
            for (Change change : changes) {
                put(channel, change.header());
                put(channel, change.data());
            }
            buffer.put(PADDING, 0, -buffer.position() & (Frame.BLOCK - 1));
            flush(channel);
            Disk.force(use.file().path(), channel);
        });
        nextSequence = frame.sequence() + 1;
        groups.apply(changes, location);
        return frame.paddedBytes();
    }

    private void put(AsynchronousFileChannel target, ByteBuffer source) throws IOException {
        for (int from = source.position(); from < source.limit(); ) {
            if (!buffer.hasRemaining()) {
                flush(target);
            }
            int length = Math.min(buffer.remaining(), source.limit() - from);
            buffer.put(buffer.position(), source, from, length).position(buffer.position() + length);
            from += length;
        }
    }

    private void flush(AsynchronousFileChannel target) throws IOException {
        int start = position;
        Disk.write(target, buffer.flip(), start);
        position = start + buffer.limit();
        buffer.clear();
    }

    /** Lets frames from now on say that a replay starts at this one. */
    void startReplayAt(long sequence) {
        oldestNeeded = sequence;
    }

    int position() {
        return position;
    }

    long nextSequence() {
        return nextSequence;
    }

    boolean isSealed() {
        return sealed;
    }

    void close() {
        AsynchronousFileChannel open = channel;
        channel = null;
        if (open != null) {
            Disk.run(Objects.requireNonNull(newest).file().path(), open::close);
        }
    }
}
