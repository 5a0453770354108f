package dev.ordo.storage.journal;

import dev.ordo.storage.file.Blocks;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Room;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One of the journal's files. Its name says nothing of its age, which the frames in it do.
 *
 * @param preparedBytes how much was written ahead of use. Only a frame that is larger than that makes the file grow
 */
record JournalFile(Path path, long number, int preparedBytes) {
    static final String SUFFIX = ".journal";

    private static final ByteBuffer ZEROS = Blocks.buffer(512 << 10);

    static JournalFile in(Path directory, long number, int preparedBytes) {
        return new JournalFile(directory.resolve(number + SUFFIX), number, preparedBytes);
    }

    /** Creates the file and writes every block, so that no later fsync has to wait for the file system's own journal. */
    void prepare(Room.Claim claim) {
        Room.take(path, claim, 0, () -> Files.createFile(path));
        zero(0, preparedBytes, claim);
    }

    /** Zeroes whole blocks, durably. */
    void zero(int from, int to, Room.Claim claim) {
        Disk.run(path, () -> {
            try (AsynchronousFileChannel channel = Blocks.openUncached(path)) {
                for (int at = from; at < to; at += ZEROS.capacity()) {
                    int position = at;
                    int bytes = Math.min(ZEROS.capacity(), to - at);
                    Room.take(path, claim, bytes, () -> Disk.write(channel, ZEROS.slice(0, bytes), position));
                }
                Disk.force(path, channel);
            }
        });
    }

    /** The bytes of its whole blocks on disk, or 0 if the file is missing. */
    long length() {
        return path.toFile().length() & -Frame.BLOCK;
    }
}
