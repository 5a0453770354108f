package dev.ordo.broker.inspect;

/** A data directory cannot be looked into. The message is one line that names the cause. */
public final class InspectionException extends RuntimeException {
    InspectionException(RuntimeException cause) {
        super(cause.getMessage(), cause);
    }
}
