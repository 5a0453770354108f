package dev.ordo.client.transport;

/** The waits between retries. They stay short, because a new leader is usually elected within a few of them. */
public final class Backoff {
    static final long MAX_MILLIS = 50;
    private static final long FIRST_MILLIS = 2;

    private long millis = FIRST_MILLIS;

    public long nextMillis() {
        long wait = millis;
        millis = Math.min(2 * millis, MAX_MILLIS);
        return wait;
    }

    public void reset() {
        millis = FIRST_MILLIS;
    }
}
