package dev.ordo.broker;

/** The broker cannot start, for a reason that its operator can mend. The message is one line: the cause and the cure. */
public final class StartupException extends RuntimeException {
    public StartupException(String message) {
        super(message);
    }

    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
