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
    private static volatile boolean received;

    private Signals() {}

    public static void interruptThisThread() {
        Thread command = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interruptAndWait(command), "ordo-signal"));
    }

    /** Once true, failures are the effects of the signal and not worth a message. */
    public static boolean received() {
        return received;
    }

    static void commandReturned() {
        COMMAND_RETURNED.countDown();
    }

    private static void interruptAndWait(Thread command) {
        received = true;
        command.interrupt();
        try {
            COMMAND_RETURNED.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
