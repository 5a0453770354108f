package dev.ordo.broker.process;

import java.io.IOException;
import java.io.OutputStream;

/** A child's side of {@link ChildJvm}. */
public final class Parent {
    /** Starts the line in which a child says why it ends. */
    public static final String ERROR_PREFIX = "ordo: ";

    static final String READY = "[ready]";

    private Parent() {}

    /** Standard input is a pipe that only the parent holds open, so it ends even when the parent is killed outright. */
    public static void haltWhenGone() {
        haltWhenGone(() -> {});
    }

    /** The same, with something to do first. */
    public static void haltWhenGone(Runnable lastAct) {
        Thread watcher = new Thread(() -> awaitEndOfInput(lastAct), "ordo-parent");
        watcher.setDaemon(true);
        watcher.start();
    }

    /** A probe of the child's port could be answered by another process that holds it; this line cannot. */
    public static void reportReady() {
        System.out.println(READY);
    }

    private static void awaitEndOfInput(Runnable lastAct) {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // A broken pipe says the same as its end.
        }
        try {
            lastAct.run();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
