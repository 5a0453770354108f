package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.check.Placements;
import dev.ordo.ops.faults.cluster.BrokerProcess;
import dev.ordo.ops.faults.cluster.Cluster;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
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
        public final Anomaly.Kind kind;

        Stuck(Anomaly.Kind kind, String message) {
            super(message);
            this.kind = kind;
        }
    }

    /** Far more than any recovery takes, even on a busy machine: this finds hangs, and does not measure. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Duration PATIENCE_WITH_MOVES = Duration.ofMinutes(2);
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
        until("health", cluster.operator()::problems);
    }

    /** Beyond health: every replica is where it should be, and nowhere else. */
    public void forRest() throws InterruptedException {
        forHealth();
        until(
                Anomaly.Kind.MISPLACED,
                "the replicas to be in place",
                () -> cluster.surveyor()
                        .survey()
                        .map(Placements::misplacedAtRest)
                        .orElse(List.of("the metadata does not answer")));
    }

    void forReadiness(BrokerProcess broker) throws InterruptedException {
        until(broker + " to be ready", () -> broker.isReady() ? List.of() : List.of("it is not"));
    }

    /** Every Raft group must do without any one broker, whatever step of a move it is at. */
    void forServiceWithout(BrokerProcess down) throws InterruptedException {
        long since = history.now();
        until(Anomaly.Kind.TOLERANCE_LOWERED, "service without " + down, () -> {
            List<String> stalled = history.logsIdleSince(since);
            if (stalled.isEmpty() && cluster.surveyor().survey().isEmpty()) {
                return List.of("the metadata");
            }
            return stalled.isEmpty()
                            && !cluster.operator().isAnswered(Log.SHARDS.get(0).topicPath() + "/groups")
                    ? List.of("the consumer groups")
                    : stalled;
        });
    }

    public void until(String goal, Missing missing) throws InterruptedException {
        until(Anomaly.Kind.NO_PROGRESS, goal, missing);
    }

    void until(Anomaly.Kind otherwise, String goal, Missing missing) throws InterruptedException {
        long began = System.nanoTime();
        for (List<String> left = missing.get(); !left.isEmpty(); left = missing.get()) {
            if (cluster.brokers().stream().anyMatch(BrokerProcess::hasFailed)) {
                throw new Stuck(Anomaly.Kind.NO_PROGRESS, "a broker has ended while the run waited for " + goal);
            }
            Duration patience = patience();
            if (System.nanoTime() - began > patience.toNanos()) {
                throw new Stuck(
                        otherwise,
                        "waited %d s for %s: %s; the cluster's problems: %s"
                                .formatted(
                                        patience.toSeconds(),
                                        goal,
                                        left,
                                        cluster.operator().problems()));
            }
            Thread.sleep(100);
        }
    }

    private Duration patience() {
        if (cluster.isMeantToFail() || !history.anomalies().list().isEmpty()) {
            return PATIENCE_ONCE_FAILED;
        }
        return cluster.shape().canChange() ? PATIENCE_WITH_MOVES : PATIENCE;
    }
}
