package dev.ordo.broker.inspect;

import dev.ordo.storage.StorageException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/** Stored data cannot be looked into or copied. The message is one line that names the cause. */
public final class InspectionException extends RuntimeException {
    private InspectionException(RuntimeException cause) {
        super(cause.getMessage(), cause);
    }

    /** Runs some work on files, and throws this for whatever an operator can mend. */
    public static <T> T explaining(Supplier<T> work) {
        try {
            return work.get();
        } catch (StorageException | UncheckedIOException e) {
            throw new InspectionException(e);
        }
    }
}
