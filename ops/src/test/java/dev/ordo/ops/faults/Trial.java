package dev.ordo.ops.faults;

import dev.ordo.ops.faults.check.Checker;
import dev.ordo.ops.faults.client.Clients;
import dev.ordo.ops.faults.cluster.Cluster;
import dev.ordo.ops.faults.cluster.Effect;
import dev.ordo.ops.faults.cluster.Remains;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.schedule.Fault;
import dev.ordo.ops.faults.schedule.Schedule;
import dev.ordo.ops.faults.schedule.Waits;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/** The life of one cluster: found it, strike it under load, let it heal, stop it, read every replica and judge. */
final class Trial {
    private static final int TRIES_PER_EFFECT = 10;
    /** An idle follower learns of the last commit from a heartbeat, which comes once a second, and shows no sign of it. */
    private static final Duration LAST_COMMIT_SPREADS = Duration.ofSeconds(3);

    private final Plan plan;
    private final PrintStream out;
    private final SplittableRandom random;
    private final History history = new History();
    private final Cluster cluster;
    private final Schedule schedule;
    private final Waits waits;
    private final Map<Effect, Long> effectsOfFounding = new EnumMap<>(Effect.class);
    private Duration underFaults = Duration.ZERO;
    private long healed;

    private Trial(Plan plan, Path home, PrintStream out) throws IOException {
        this.plan = plan;
        this.out = out;
        random = new SplittableRandom(plan.seed());
        cluster = new Cluster(home, plan.shape(), plan.hardware(), plan.jvmFlags(), history, random.nextLong());
        schedule = new Schedule(cluster, history, random.nextLong());
        waits = schedule.waits();
    }

    /** Works in a new folder under {@code parent}, and leaves that behind unless all went well. */
    static Summary run(Plan plan, Path parent, PrintStream out) throws IOException, InterruptedException {
        Path home = Files.createTempDirectory(Files.createDirectories(parent), "seed-" + plan.seed() + "-")
                .toRealPath();
        out.println("Seed " + plan.seed() + ", in " + home);
        Trial trial = new Trial(plan, home, out);
        Summary summary = null;
        try (Cluster closing = trial.cluster) {
            summary = trial.run();
        } finally {
            if (summary == null || !summary.anomalies().isEmpty()) {
                trial.history.write(home.resolve("history.txt"));
                Files.writeString(home.resolve("summary.txt"), "seed " + plan.seed() + "\n" + summary);
                out.println("The history, the brokers' log and their data are in " + home);
            }
        }
        if (summary.anomalies().isEmpty()) {
            Disk.deleteTree(home);
        }
        return summary;
    }

    private Summary run() throws IOException, InterruptedException {
        found();
        try (Clients clients = new Clients(history, cluster.urls(), plan.rate(), sharedTopics(), random.split())) {
            try {
                awaitLoad(clients);
                strike();
                settle(clients);
            } catch (Waits.Stuck stuck) {
                history.report(stuck.kind, stuck.getMessage());
            }
        }
        Map<Effect, Long> effects = effects();
        cluster.terminate(cluster.brokers());
        long began = System.nanoTime();
        Checker.check(history.operations(), Remains.read(cluster, history), healed, history.anomalies());
        out.printf(
                "Read every replica and checked the history in %d s%n",
                since(began).toSeconds());
        return new Summary(
                underFaults,
                schedule.struck(),
                history.acknowledgedRecords(),
                effects,
                history.exercised(),
                history.anomalies().list());
    }

    private void found() throws IOException, InterruptedException {
        cluster.found();
        waits.forHealth();
        cluster.topics().create(cluster.urls());
        waits.forRest();
        // Or the control would lose the whole cluster, which says nothing of its records.
        cluster.brokers().forEach(cluster::sync);
        effectsOfFounding.putAll(effects());
    }

    /** A global topic of one shard has nothing for a consumer group that the sharded one lacks. */
    private List<List<Log>> sharedTopics() {
        return plan.shape().hasSequencers() ? List.of(Log.SHARDS, List.of(Log.GLOBAL)) : List.of(Log.SHARDS);
    }

    private void awaitLoad(Clients clients) throws InterruptedException {
        waits.forProgress();
        if (plan.shape().canChange()) {
            // A coordinator that is placed while a broker is down stays out of that broker's rack.
            waits.until("every client to be served", () -> clients.notServedSince(0));
        }
    }

    private void strike() throws IOException, InterruptedException {
        long began = System.nanoTime();
        // After the first anomaly, more faults would only bury the evidence.
        while (plan.faults().hasNext() && underFaults.compareTo(plan.time()) < 0 && isClean()) {
            strike(plan.faults().next(), began);
        }
        for (Effect effect : plan.required()) {
            for (int tries = 0; isClean() && !tookEffect(effect); tries++) {
                if (tries == TRIES_PER_EFFECT) {
                    history.report(Anomaly.Kind.NO_EFFECT, "the faults caused no " + Summary.words(effect));
                } else {
                    strike(Fault.causing(effect), began);
                }
            }
        }
    }

    private void strike(Fault fault, long began) throws IOException, InterruptedException {
        out.printf(
                Locale.ROOT,
                "%5d s %,12d acknowledged  %s%n",
                underFaults.toSeconds(),
                history.acknowledgedRecords(),
                Summary.words(fault));
        schedule.strike(fault);
        underFaults = since(began);
    }

    private boolean isClean() {
        return history.anomalies().list().isEmpty();
    }

    private boolean tookEffect(Effect effect) throws InterruptedException {
        waits.forHealth();
        return effects().get(effect) > 0;
    }

    private void settle(Clients clients) throws InterruptedException {
        healed = history.now();
        cluster.log().note("has struck its last fault");
        waits.forProgress();
        waits.until("every client to be served", () -> clients.notServedSince(healed));
        waits.until("the clients to have met every feature", history::notExercised);
        waits.forHealth();
        // Or retention might trim while the brokers stop, and only some of them would learn of it.
        cluster.topics().endRetention();
        waits.until("the writers' last answers", clients::stopWriters);
        waits.until("the readers to reach the end", clients::behind);
        waits.until("the readers' last answers", clients::stopReaders);
        waits.forRest();
        Thread.sleep(LAST_COMMIT_SPREADS.toMillis());
    }

    private Map<Effect, Long> effects() throws InterruptedException {
        Map<Effect, Long> effects = cluster.effects();
        effectsOfFounding.forEach((effect, count) -> effects.merge(effect, -count, Long::sum));
        return effects;
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }
}
