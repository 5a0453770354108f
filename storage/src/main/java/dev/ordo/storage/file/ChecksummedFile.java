package dev.ordo.storage.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.StorageException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * A small file that is read and written whole: four letters that say what it is, a version, the content and a CRC32C.
 */
public record ChecksummedFile(Path path, String magic, int version) {
    private static final int HEADER_BYTES = 8;

    public Optional<byte[]> load() {
        if (Files.notExists(path)) {
            return Optional.empty();
        }
        byte[] bytes = Disk.readAll(path);
        ByteBuffer fields = ByteBuffer.wrap(bytes);
        int end = bytes.length - Integer.BYTES;
        if (end < HEADER_BYTES
                || fields.getInt(end) != checksum(bytes)
                || !magic.equals(new String(bytes, 0, 4, US_ASCII))) {
            throw new DamagedDataException(path + " fails its checksum: its data must come from another replica");
        }
        if (fields.getInt(4) > version) {
            throw StorageException.newerFormat(path, fields.getInt(4), version);
        }
        return Optional.of(Arrays.copyOfRange(bytes, HEADER_BYTES, end));
    }

    /** Replaces the content atomically and durably. */
    public void store(byte[] content) {
        Disk.replace(path, wrap(content));
    }

    /** For content that can be rebuilt: a crash may undo this, and on a full disk it throws instead of waiting. */
    public void storeIfRoom(byte[] content) {
        Disk.replaceIfRoom(path, wrap(content));
    }

    private byte[] wrap(byte[] content) {
        ByteBuffer file = ByteBuffer.allocate(HEADER_BYTES + content.length + Integer.BYTES);
        file.put(magic.getBytes(US_ASCII)).putInt(version).put(content);
        return file.putInt(checksum(file.array())).array();
    }

    private static int checksum(byte[] file) {
        CRC32C crc = new CRC32C();
        crc.update(file, 0, file.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
