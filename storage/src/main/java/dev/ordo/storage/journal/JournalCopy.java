package dev.ordo.storage.journal;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.Disk;
import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Copies a journal that its broker may be writing. The copy is what a crash would have left at some moment after the copy
 * began, without the unused rest of each file. It goes from the oldest frame to the newest, and so ahead of the writer that
 * recycles them. One that is overtaken has a gap, and is made again.
 */
public final class JournalCopy {
    private record End(int position, long nextSequence) {}

    private static final int ATTEMPTS = 5;

    private final Listing source;
    private final Path target;

    /** By the sequence number that follows each one's last frame. */
    private final NavigableMap<Long, JournalFile> copies = new TreeMap<>();

    private long oldestNeeded;

    private JournalCopy(Listing source, Path target) {
        this.source = source;
        this.target = target;
    }

    /**
     * Returns the copy, which is not forced.
     *
     * @throws DamagedDataException if no attempt found the journal whole
     */
    public static JournalInspection make(Path source, Path target) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Disk.deleteTree(target);
            Disk.createDirectories(target);
            Listing listing =
                    Listing.load(source).orElseThrow(() -> FileList.damage(source + " has no list of its files"));
            if (Disk.call(target, new JournalCopy(listing, target)::attempt)) {
                JournalInspection copy = new JournalInspection(target, true);
                if (copy.findings().isEmpty()) {
                    return copy;
                }
            }
        }
        throw new DamagedDataException(
                source
                        + " is damaged, or is written faster than it can be copied: back up another broker, or to a faster disk");
    }

    private boolean attempt() throws IOException {
        try {
            return source.files().stream().allMatch(file -> file.length() >= file.preparedBytes()) && copyAll();
        } catch (FileNotFoundException e) {
            if (source.files().stream().allMatch(file -> Files.exists(file.path()))) {
                throw e;
            }
            return false;
        }
    }

    private boolean copyAll() throws IOException {
        NavigableMap<Long, JournalFile> byFirstSequence = new TreeMap<>();
        List<JournalFile> headless = new ArrayList<>();
        for (JournalFile file : source.files()) {
            try (FrameReader reader = new FrameReader(file, source.salt())) {
                Frame first = reader.header(0);
                if (first == null) {
                    headless.add(file);
                } else {
                    byFirstSequence.put(first.sequence(), file);
                }
            }
        }
        long next = 1;
        for (var file : byFirstSequence.entrySet()) {
            End end = copy(file.getValue(), file.getKey());
            next = end.nextSequence();
            // A gap shows in the copy, but one that ends too early would look whole.
            if (file.getKey().equals(byFirstSequence.lastKey()) && isRot(file.getValue(), end.position(), next)) {
                return false;
            }
        }
        for (JournalFile file : headless) {
            if (isRot(file, 0, next)) {
                return false;
            }
        }
        NavigableMap<Long, JournalFile> spent = copies.headMap(oldestNeeded, true);
        spent.values().forEach(file -> Disk.deleteTree(file.path()));
        spent.clear();
        new Listing(source.salt(), List.copyOf(copies.values())).store(target);
        return true;
    }

    /** Copies a file's frames for as long as they are intact and follow each other. */
    private End copy(JournalFile file, long firstSequence) throws IOException {
        Path path = JournalFile.in(target, file.number(), 0).path();
        long sequence = firstSequence;
        int position = 0;
        try (FrameReader reader = new FrameReader(file, source.salt());
                OutputStream out = new BufferedOutputStream(new FileOutputStream(path.toFile()), 256 << 10)) {
            for (Frame frame = reader.header(0);
                    frame != null && frame.sequence() == sequence && write(frame, reader.changes(frame, position), out);
                    frame = reader.header(position)) {
                oldestNeeded = frame.oldestNeeded();
                position += frame.paddedBytes();
                sequence++;
            }
        }
        if (position == 0) {
            Files.delete(path);
        } else {
            copies.put(sequence, JournalFile.in(target, file.number(), position));
        }
        return new End(position, sequence);
    }

    private boolean write(Frame frame, @Nullable List<Change> changes, OutputStream out) throws IOException {
        if (changes == null) {
            return false;
        }
        write(frame.encode(source.salt()), out);
        for (Change change : changes) {
            write(change.header(), out);
            write(change.data(), out);
        }
        out.write(new byte[frame.paddedBytes() - Frame.HEADER_BYTES - frame.bodyBytes()]);
        return true;
    }

    private static void write(ByteBuffer bytes, OutputStream out) throws IOException {
        out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    }

    /** A frame that was merely not written yet is complete by the time that a later one can be seen. */
    private boolean isRot(JournalFile file, int position, long sequence) throws IOException {
        try (FrameReader reader = new FrameReader(file, source.salt())) {
            if (!reader.hasFrameAfter(sequence, position)) {
                return false;
            }
            Frame frame = reader.header(position);
            return frame == null || frame.sequence() < sequence || reader.changes(frame, position) == null;
        }
    }
}
