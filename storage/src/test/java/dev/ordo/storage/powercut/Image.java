package dev.ordo.storage.powercut;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;

/** A file or a folder as a power cut left it. */
sealed interface Image {
    void writeTo(Path path) throws IOException;

    record Folder(Map<String, Image> entries) implements Image {
        @Override
        public void writeTo(Path path) throws IOException {
            Files.createDirectory(path);
            for (var entry : entries.entrySet()) {
                entry.getValue().writeTo(path.resolve(entry.getKey()));
            }
        }
    }

    /** Only the head of a file is kept. The long ones are sparse, and the tests write nothing beyond it. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Content(byte[] head, long length) implements Image {
        static final Content EMPTY = new Content(new byte[0], 0);
        static final int HEAD_BYTES = 192 << 10;

        private static final int PAGE = 4096;
        private static final int SECTOR = 512;

        /** This content, with each page of a later one kept, dropped or torn, and the length of either. */
        Content partlyReplacedBy(Content later, Random random, double chance) {
            Content sized = random.nextDouble() < chance ? later : this;
            byte[] mixed = Arrays.copyOf(head, sized.head.length);
            int end = Math.min(mixed.length, later.head.length);
            for (int page = 0; page < end; page += PAGE) {
                boolean kept = random.nextDouble() < chance;
                boolean torn = random.nextInt(8) == 0 && chance > 0 && chance < 1;
                for (int at = page; at < Math.min(end, page + PAGE); at += SECTOR) {
                    if (torn ? random.nextBoolean() : kept) {
                        System.arraycopy(later.head, at, mixed, at, Math.min(SECTOR, end - at));
                    }
                }
            }
            return new Content(mixed, sized.length);
        }

        @Override
        public void writeTo(Path path) throws IOException {
            try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
                file.write(head);
                file.setLength(length);
            }
        }
    }
}
