package dev.ordo.ops.faults.schedule;

import dev.ordo.storage.file.Disk;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32C;

/** Finds the writes in a journal, by docs/formats.md. Most of its bytes are padding or dead, where rot does nothing. */
final class JournalFrames {
    record Frame(Path file, int position, int length, long sequence, long replayFrom) {}

    private static final int BLOCK = 4096;
    private static final int HEADER = 28;
    private static final int SALT_POSITION = 8;

    private JournalFrames() {}

    /** Those that a start must replay, oldest first. */
    static List<Frame> live(Path journal) {
        byte[] list = Disk.readAll(journal.resolve("files"));
        List<Frame> frames = new ArrayList<>();
        for (String name : Disk.list(journal)) {
            if (name.endsWith(".journal")) {
                scan(journal.resolve(name), list, frames);
            }
        }
        long replayFrom = frames.stream().mapToLong(Frame::replayFrom).max().orElse(0);
        return frames.stream()
                .filter(frame -> frame.sequence() >= replayFrom)
                .sorted(Comparator.comparingLong(Frame::sequence))
                .toList();
    }

    private static void scan(Path file, byte[] list, List<Frame> frames) {
        byte[] bytes = Disk.readAll(file);
        ByteBuffer fields = ByteBuffer.wrap(bytes);
        for (int at = 0; at + BLOCK <= bytes.length; at += BLOCK) {
            CRC32C checksum = new CRC32C();
            checksum.update(list, SALT_POSITION, Long.BYTES);
            checksum.update(bytes, at + Integer.BYTES, HEADER - Integer.BYTES);
            if ((int) checksum.getValue() == fields.getInt(at)) {
                frames.add(new Frame(
                        file, at, HEADER + fields.getInt(at + 20), fields.getLong(at + 4), fields.getLong(at + 12)));
            }
        }
    }
}
