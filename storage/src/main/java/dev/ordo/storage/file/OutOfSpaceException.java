package dev.ordo.storage.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** A step that is safe to repeat found no space, and did not wait for any. A failed force is never one of these. */
public final class OutOfSpaceException extends UncheckedIOException {
    OutOfSpaceException(Path subject, IOException cause) {
        super("no disk space for " + subject + ": " + cause, cause);
    }
}
