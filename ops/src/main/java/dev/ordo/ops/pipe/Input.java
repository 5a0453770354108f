package dev.ordo.ops.pipe;

import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Progress;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.ops.terminal.Wiring;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The file or the standard input of {@code ordo produce}. It is read on a thread of its own, because nothing can wake a
 * thread that waits on a silent pipe, and the command must notice a signal or a lost cluster then too.
 */
final class Input {
    static final Path STANDARD = Path.of("-");

    private static final long WATCH_MILLIS = 100;

    /**
     * Ctrl-C also kills the writer of a pipe, as likely as not in the middle of a line. So the end of a pipe is believed
     * only after the signal has had time to arrive, or half a line would become a record.
     */
    private static final long SIGNAL_GRACE_MILLIS = 100;

    /** Where the records go. */
    interface Sink {
        /** On the reading thread, which is interrupted before {@link Input#readInto} returns. */
        void accept(RecordInput record) throws InterruptedException;

        /** On the caller's thread, now and then. It throws to end the reading. */
        default void check() {}
    }

    private final Terminal terminal;
    private final Path file;
    private final InputOptions options;
    private final AtomicLong bytesRead = new AtomicLong();
    private final AtomicLong skipped = new AtomicLong();

    Input(Terminal terminal, Path file, InputOptions options) {
        this.terminal = terminal;
        this.file = file;
        this.options = options;
    }

    /** A file can be read twice, so a bad line in it need not leave it half written. */
    void checkIfPossible() throws InterruptedException {
        if (isRegularFile() && !options.skipsInvalid()) {
            readInto(record -> {}, "Checking");
        }
    }

    void readInto(Sink sink, String activity) throws InterruptedException {
        boolean isTyped = isStandard() && terminal.wiring().in() == Wiring.End.TERMINAL;
        long size = isRegularFile() ? file.toFile().length() : Progress.UNKNOWN_TOTAL;
        bytesRead.set(0);
        try (Progress progress = new Progress(terminal, activity, !isTyped)) {
            FutureTask<Boolean> reading = new FutureTask<>(() -> read(sink, progress), true);
            Thread thread = new Thread(reading, "ordo-input");
            thread.setDaemon(true);
            thread.start();
            try {
                while (!endsSoon(reading)) {
                    sink.check();
                    progress.show(bytesRead.get(), size);
                }
            } finally {
                thread.interrupt();
            }
        }
    }

    long skippedLines() {
        return skipped.get();
    }

    private static boolean endsSoon(FutureTask<Boolean> reading) throws InterruptedException {
        try {
            return reading.get(WATCH_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            return false;
        } catch (ExecutionException e) {
            throw Terminal.explain(e);
        }
    }

    private void read(Sink sink, Progress progress) {
        try (InputStream in = new Metered(isStandard() ? terminal.in() : Files.newInputStream(file))) {
            RecordInput records = new RecordInput(in, options, fault -> {
                skipped.incrementAndGet();
                progress.makeWayFor(() -> terminal.warn("skipped " + fault));
            });
            while (records.next()) {
                sink.accept(records);
            }
        } catch (IOException e) {
            throw unreadable(e);
        } catch (UncheckedIOException e) {
            throw unreadable(Objects.requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            // Only the caller interrupts this thread, once it has stopped waiting for it.
        }
    }

    private Failure unreadable(IOException cause) {
        return Failure.of("cannot read " + (isStandard() ? "standard input" : file), cause);
    }

    private boolean isStandard() {
        return file.equals(STANDARD);
    }

    private boolean isRegularFile() {
        return !isStandard() && Files.isRegularFile(file);
    }

    /** Counts the bytes, and ends the reading once its thread is interrupted. */
    private final class Metered extends FilterInputStream {
        private final boolean isPipe = isStandard() ? terminal.wiring().in() == Wiring.End.PIPE : !isRegularFile();

        Metered(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] into, int from, int length) throws IOException {
            int count = in.read(into, from, length);
            bytesRead.addAndGet(Math.max(count, 0));
            try {
                TimeUnit.MILLISECONDS.sleep(count < 0 && isPipe ? SIGNAL_GRACE_MILLIS : 0);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException();
            }
            return count;
        }
    }
}
