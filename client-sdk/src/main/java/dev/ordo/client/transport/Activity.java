package dev.ordo.client.transport;

import dev.ordo.protocol.Problem;

/** Work on the event loop that someone waits for, and that must therefore end even if no broker ever answers. */
public interface Activity {
    /** Checks deadlines, several times a second. Returns whether it still needs watching. */
    boolean tick();

    /** Fails whatever is unfinished, for good. */
    void abandon(Problem reason);
}
