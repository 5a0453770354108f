package dev.ordo.storage;

import dev.ordo.storage.journal.Journal;

/** Ignores what a journal tells. A failure still shows, in the next write. */
public class QuietListener implements Journal.Listener {
    @Override
    public void checkpointNeeded(long replica) {}

    @Override
    public void written(int bytes, int changes, long nanos) {}

    @Override
    public void failed(Throwable cause) {}
}
