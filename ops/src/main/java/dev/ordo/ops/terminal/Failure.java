package dev.ordo.ops.terminal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** An expected end of a command: one line that names the cause and the cure, and an exit code. */
public final class Failure extends RuntimeException {
    public static final int FAILED = 1;
    public static final int USAGE = 2;
    public static final int CONDITION_FAILED = 3;
    public static final int OUTCOME_UNKNOWN = 4;

    private final int exitCode;
    private final String line;

    public Failure(String line) {
        this(FAILED, line);
    }

    public Failure(int exitCode, String line) {
        super(line);
        this.exitCode = exitCode;
        this.line = line;
    }

    public static Failure usage(String line) {
        return new Failure(USAGE, line);
    }

    /** A reader that has had enough, as {@code head} does, is no error: the command ends with 0 and says nothing. */
    public static Failure readerHasGone() {
        return new Failure(0, "");
    }

    /** For example {@code Failure.of("cannot read " + file, e)}. */
    public static Failure of(String attempt, IOException cause) {
        return new Failure(attempt + ": " + reason(cause));
    }

    /** The message of most file system exceptions is only the path. */
    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file or directory";
        } else if (cause instanceof AccessDeniedException) {
            return "permission denied";
        } else if (cause instanceof FileAlreadyExistsException inTheWay) {
            return "the file " + inTheWay.getFile() + " is in the way";
        } else if (cause instanceof FileSystemException other && other.getReason() != null) {
            return other.getReason();
        }
        return String.valueOf(cause.getMessage());
    }

    public int exitCode() {
        return exitCode;
    }

    @Override
    public String getMessage() {
        return line;
    }
}
