package dev.ordo.storage.log;

import static dev.ordo.storage.log.ExcerptFormat.WORD_BYTES;

import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Payloads;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Chronicle Queue file as plain bytes. It is opened for each call, so that an idle segment holds no descriptor. */
record QueueFile(Path path) {
    private static final int SCAN_BYTES = 256 << 10;

    /** The bytes of a range; fewer, or none, if the file is cut short or missing. */
    ByteBuffer read(int from, int to) {
        return Disk.call(path, () -> {
            try {
                return Disk.read(path, from, to - from);
            } catch (FileNotFoundException e) {
                if (Files.notExists(path)) {
                    return ByteBuffer.allocate(0);
                }
                throw e;
            }
        });
    }

    /** Ends the queue after an excerpt, which frees the space allocated beyond it. Nobody may be writing. */
    void cutAt(int position) {
        long length = path.toFile().length();
        if (length < position || length == position + WORD_BYTES) {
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

    /** Adds every intact excerpt that can be reached to an index, and says whether that was all of them. */
    boolean scanInto(SparseIndex index) {
        if (Files.notExists(path)) {
            return false;
        }
        return Disk.call(path, () -> {
            try (DataInputStream source =
                    new DataInputStream(new BufferedInputStream(new FileInputStream(path.toFile()), SCAN_BYTES))) {
                boolean intact = true;
                int position = 0;
                int word = Integer.reverseBytes(source.readInt());
                while (ExcerptFormat.isDocument(word)
                        && ExcerptFormat.bodyBytes(word) <= Payloads.MAX_BYTES + ExcerptFormat.HEADER_BYTES) {
                    int padded = ExcerptFormat.aligned(ExcerptFormat.bodyBytes(word));
                    byte[] body = source.readNBytes(padded);
                    if (body.length < padded) {
                        return false;
                    }
                    int end = position + WORD_BYTES + padded;
                    if (!ExcerptFormat.isMetadata(word)) {
                        Excerpt excerpt = ExcerptFormat.parse(ByteBuffer.wrap(body, 0, ExcerptFormat.bodyBytes(word)));
                        if (excerpt == null) {
                            intact = false;
                        } else {
                            index.add(excerpt, position, end);
                        }
                    }
                    position = end;
                    word = Integer.reverseBytes(source.readInt());
                }
                return intact && word == ExcerptFormat.END_OF_FILE;
            } catch (EOFException cutShort) {
                return false;
            }
        });
    }
}
