package dev.ordo.ops.terminal;

import java.io.PrintStream;
import java.time.Duration;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/** A line on the terminal that says how far a long job has come, and is wiped before anything else is said. */
public final class Progress implements AutoCloseable {
    public static final long UNKNOWN_TOTAL = -1;

    private static final long QUIET_START_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long INTERVAL_NANOS = Duration.ofMillis(200).toNanos();
    private static final String WIPE = "\r\033[K";
    private static final double MIB = 1 << 20;

    private final PrintStream err;
    private final boolean visible;
    private final String activity;
    private final LongSupplier nanoClock;
    private final long started;
    private long due;
    private boolean shown;

    /** It shows only if messages go to a terminal and the caller finds it {@code welcome} there. */
    public Progress(Terminal terminal, String activity, boolean welcome) {
        this(terminal, activity, welcome, System::nanoTime);
    }

    Progress(Terminal terminal, String activity, boolean welcome, LongSupplier nanoClock) {
        this.activity = activity;
        this.nanoClock = nanoClock;
        err = terminal.err();
        visible = welcome && terminal.wiring().err() == Wiring.End.TERMINAL;
        started = nanoClock.getAsLong();
        due = started + QUIET_START_NANOS;
    }

    public void show(long bytes, long totalBytes) {
        showIfDue(now -> {
            String share = totalBytes < Math.max(1, bytes)
                    ? ""
                    : " of %.1f MiB (%d%%)".formatted(totalBytes / MIB, 100 * bytes / totalBytes);
            return "%.1f MiB%s, %.1f MiB/s".formatted(bytes / MIB, share, bytes / MIB * 1e9 / (now - started));
        });
    }

    public void show(String text) {
        showIfDue(now -> text);
    }

    private synchronized void showIfDue(LongFunction<String> textAt) {
        long now = nanoClock.getAsLong();
        if (visible && now - due >= 0) {
            due = now + INTERVAL_NANOS;
            shown = true;
            err.print(WIPE + activity + ": " + textAt.apply(now));
            err.flush();
        }
    }

    /** Runs something that writes to the terminal, on a clean line. */
    public synchronized void makeWayFor(Runnable message) {
        close();
        message.run();
    }

    @Override
    public synchronized void close() {
        if (shown) {
            shown = false;
            err.print(WIPE);
            err.flush();
        }
    }
}
