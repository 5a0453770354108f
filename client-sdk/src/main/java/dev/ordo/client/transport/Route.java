package dev.ordo.client.transport;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Problem;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Chooses the connection for one log: its leader's if that works, else any other, whose broker will forward. */
public final class Route {
    private static final int UNKNOWN = -1;

    /**
     * How long a leader that failed is passed over. It is not forgotten: if it does still lead, a broker that has said
     * so once will not say so again.
     */
    private static final Duration DETOUR = Duration.ofSeconds(1);

    private final Brokers brokers;
    private int leader = UNKNOWN;
    private int lastFailed = UNKNOWN;
    private @Nullable Deadline detourEnd;
    private @Nullable Connection detour;

    Route(Brokers brokers) {
        this.brokers = brokers;
    }

    /** An open connection, or null while there is none. It never waits for a better one. */
    public @Nullable Connection pick() {
        if (detourEnd != null && detourEnd.hasPassed()) {
            detourEnd = null;
        }
        Connection direct = detourEnd == null ? brokers.connectionTo(leader) : null;
        if (direct != null) {
            return direct;
        }
        if (detour == null || !detour.isOpen()) {
            detour = brokers.connectionAfter(lastFailed);
        }
        return detour;
    }

    /** Why {@link #pick} has nothing. */
    public Problem whyNone() {
        return brokers.lastProblem();
    }

    /** Moves on to another broker if the problem suggests that this one is cut off from the log. */
    public void failed(Connection connection, Problem problem) {
        if (problem.code() == ErrorCode.UNAVAILABLE || problem.code() == ErrorCode.TIMEOUT) {
            lastFailed = connection.brokerId();
            detour = null;
            if (lastFailed == leader) {
                detourEnd = Deadline.after(DETOUR);
            }
        }
    }

    void follow(int brokerId) {
        leader = brokerId;
        detourEnd = null;
    }

    void suggest(int brokerId) {
        if (leader == UNKNOWN) {
            leader = brokerId;
        }
    }
}
