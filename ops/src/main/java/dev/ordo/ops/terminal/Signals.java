package dev.ordo.ops.terminal;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C and SIGTERM into an interrupt of the main thread, and holds the JVM until the command has returned. So a
 * command cleans up in its try-with-resources blocks, in the same order however it ends.
 */
public final class Signals {
    private static final int PATIENCE_SECONDS = 30;
    private static final CountDownLatch COMMAND_RETURNED = new CountDownLatch(1);
    private static volatile boolean ownsProcess;
    private static volatile boolean received;

    /** Until the command says otherwise. */
    private static volatile int exitCode = Failure.OUTCOME_UNKNOWN;

    private Signals() {}

    /** The command then ends in silence, with the signal's exit code. */
    public static void interruptThisThread() {
        Thread command = Thread.currentThread();
        onShutdown(() -> {
            received = true;
            interruptAndWait(command);
        });
    }

    /** For a command that must say how far it got: its message and its exit code stand, as after any failure. */
    public static void interruptForReport() {
        Thread command = Thread.currentThread();
        if (ownsProcess) {
            onShutdown(() -> {
                // An ordinary exit runs this too, and a halt would cut other hooks short, such as a profiler's.
                if (COMMAND_RETURNED.getCount() > 0) {
                    interruptAndWait(command);
                    Runtime.getRuntime().halt(exitCode);
                }
            });
        }
    }

    /** Once true, failures are the effects of the signal and not worth a message. */
    public static boolean received() {
        return received;
    }

    /** A command that runs inside another program, such as a test, must not choose that program's exit code. */
    static void commandOwnsProcess() {
        ownsProcess = true;
    }

    static void commandReturned(int code) {
        exitCode = code;
        COMMAND_RETURNED.countDown();
    }

    private static void onShutdown(Runnable action) {
        Runtime.getRuntime().addShutdownHook(new Thread(action, "ordo-signal"));
    }

    private static void interruptAndWait(Thread command) {
        command.interrupt();
        try {
            COMMAND_RETURNED.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
