package dev.ordo.storage;

/** Trouble that an operator must fix. The message is one line that names the cause and the cure. */
public class StorageException extends RuntimeException {
    public StorageException(String message) {
        super(message);
    }

    /** Throws unless a stored version is one that this release reads. */
    public static void requireFormat(String what, int found, int supported) {
        if (found != supported) {
            throw newerFormat(what, found, supported);
        }
    }

    /** For something written in a format that this release does not know. */
    public static StorageException newerFormat(Object what, int found, int supported) {
        return new StorageException("%s has format version %d, but this release reads up to %d: run a newer Ordo"
                .formatted(what, found, supported));
    }
}
