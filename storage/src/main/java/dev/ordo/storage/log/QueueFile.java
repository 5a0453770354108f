package dev.ordo.storage.log;

import static dev.ordo.storage.log.ExcerptFormat.WORD_BYTES;

import dev.ordo.storage.file.Disk;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Chronicle Queue file as plain bytes. It is opened for each call, so that an idle segment holds no descriptor. */
record QueueFile(Path path) {
    private static final int BLOCK = 4096;

    static QueueFile in(Path segmentFolder) {
        return new QueueFile(segmentFolder.resolve(SegmentWriter.QUEUE_FILE));
    }

    /** The bytes of a range; fewer, or none, if the file is cut short or missing. A block that the disk cannot read is zeros. */
    ByteBuffer read(int from, int to) {
        return Disk.call(path, () -> {
            try {
                return Disk.read(path, from, to - from);
            } catch (FileNotFoundException e) {
                if (Files.notExists(path)) {
                    return ByteBuffer.allocate(0);
                }
                throw e;
            } catch (IOException badBlock) {
                int nextBlock = (from + (to - from) / 2 + BLOCK) & -BLOCK;
                int middle = nextBlock < to ? nextBlock : (to - 1) & -BLOCK;
                ByteBuffer bytes = ByteBuffer.allocate(to - from);
                return middle <= from
                        ? bytes
                        : bytes.put(read(from, middle)).put(read(middle, to)).flip();
            }
        });
    }

    /** Ends the queue after an excerpt, which frees the space allocated beyond it. Nobody may be writing. */
    void cutAt(int position) {
        long length = path.toFile().length();
        if (length == 0 || length < position || length == position + WORD_BYTES) {
            return; // Damaged, which reads will report, or cut already.
        }
        Disk.run(path, () -> {
            try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
                ByteBuffer next = Disk.read(file, position, ByteBuffer.allocate(WORD_BYTES));
                int word = next.limit() == WORD_BYTES ? ExcerptFormat.word(next, 0) : 0;
                // Now and then Chronicle adds a page to its index after an excerpt, and its tailers then expect it.
                boolean indexPage = ExcerptFormat.isDocument(word)
                        && ExcerptFormat.isMetadata(word)
                        && ExcerptFormat.bodyBytes(word) < ExcerptFormat.MAX_OVERHEAD;
                int end = indexPage
                        ? ExcerptFormat.aligned(position + WORD_BYTES + ExcerptFormat.bodyBytes(word))
                        : position;
                file.seek(end);
                file.write(ByteBuffer.allocate(WORD_BYTES)
                        .putInt(Integer.reverseBytes(ExcerptFormat.END_OF_FILE))
                        .array());
                file.setLength(end + WORD_BYTES);
            }
        });
    }
}
