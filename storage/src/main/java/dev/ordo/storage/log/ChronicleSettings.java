package dev.ordo.storage.log;

/** The system properties that Chronicle reads once, as its classes load. */
final class ChronicleSettings {
    private ChronicleSettings() {}

    static void apply() {
        // It would report usage to an outside service, and print a banner.
        System.setProperty("chronicle.analytics.disable", "true");
        System.setProperty("chronicle.announcer.disable", "true");
        // The monitor remembers every queue's path for ever.
        System.setProperty("chronicle.disk.monitor.disable", "true");
        System.setProperty("disable.perf.info", "true");
        // A segment is cut and deleted right after its queue is closed, so closing must not be left to another thread.
        System.setProperty("background.releaser", "false");
        System.setProperty("background.releaser.thread", "false");
        // A writer passes from thread to thread, under a lock.
        System.setProperty("disable.single.threaded.check", "true");
    }
}
