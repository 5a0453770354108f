package dev.ordo.storage.journal;

import dev.ordo.storage.file.ChecksummedFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the list of a journal's files says. */
record Listing(long salt, List<JournalFile> files) {
    private static final int FORMAT = 1;

    static ChecksummedFile fileIn(Path directory) {
        return new ChecksummedFile(directory.resolve("files"), "OJNL", FORMAT);
    }

    /** Throws a {@link dev.ordo.storage.DamagedDataException} if the list fails its checksum. */
    static Optional<Listing> load(Path directory) {
        return fileIn(directory).load().map(ByteBuffer::wrap).map(content -> {
            long salt = content.getLong();
            List<JournalFile> files = new ArrayList<>();
            while (content.hasRemaining()) {
                files.add(JournalFile.in(directory, content.getLong(), content.getInt()));
            }
            return new Listing(salt, files);
        });
    }

    void store(Path directory) {
        ByteBuffer content = ByteBuffer.allocate(Long.BYTES + files.size() * (Long.BYTES + Integer.BYTES));
        content.putLong(salt);
        files.forEach(file -> content.putLong(file.number()).putInt(file.preparedBytes()));
        fileIn(directory).store(content.array());
    }
}
