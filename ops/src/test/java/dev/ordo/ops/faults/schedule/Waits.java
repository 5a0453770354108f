package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import dev.ordo.ops.faults.cluster.Cluster;
import dev.ordo.ops.faults.history.History;
import java.time.Duration;
import java.util.List;

/** Waits for what a cluster with no fault in force must do by itself, and throws {@link Stuck} if it does not. */
public final class Waits {
    /** Says in words what is still missing. */
    public interface Missing {
        List<String> get() throws InterruptedException;
    }

    /** The run cannot go on. */
    public static final class Stuck extends RuntimeException {
        Stuck(String message) {
            super(message);
        }
    }

    /** Far more than any recovery takes, even on a busy machine: this finds hangs, and does not measure. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Duration PATIENCE_ONCE_FAILED = Duration.ofSeconds(20);

    private final Cluster cluster;
    private final History history;
    private final Losses losses;

    Waits(Cluster cluster, History history, Losses losses) {
        this.cluster = cluster;
        this.history = history;
        this.losses = losses;
    }

    public void forProgress() throws InterruptedException {
        long since = history.now();
        until("every log to take an append", () -> history.logsIdleSince(since));
    }

    /** The loss first, or health could be that of the moment before the cluster noticed it. */
    public void forHealth() throws InterruptedException {
        until("a loss to be made up for", losses::outstanding);
        until("health", cluster::problems);
    }

    public void until(String goal, Missing missing) throws InterruptedException {
        long began = System.nanoTime();
        for (List<String> left = missing.get(); !left.isEmpty(); left = missing.get()) {
            if (!cluster.brokers().stream().allMatch(BrokerProcess::isRunning)) {
                throw new Stuck("a broker has ended while the run waited for " + goal);
            }
            boolean failed =
                    cluster.isMeantToFail() || !history.anomalies().list().isEmpty();
            Duration patience = failed ? PATIENCE_ONCE_FAILED : PATIENCE;
            if (System.nanoTime() - began > patience.toNanos()) {
                throw new Stuck("waited %d s for %s: %s; the cluster's problems: %s"
                        .formatted(patience.toSeconds(), goal, left, cluster.problems()));
            }
            Thread.sleep(100);
        }
    }
}
