package dev.ordo.storage;

/** Stored bytes are missing or fail their checksum. None of them was served. */
public class DamagedDataException extends StorageException {
    public DamagedDataException(String message) {
        super(message);
    }
}
