package dev.ordo.ops.faults.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.broker.process.ChildJvm;
import dev.ordo.ops.faults.client.Http;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.History;
import dev.ordo.protocol.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** One broker id, through all the processes that have it in turn. */
public final class BrokerProcess {
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int KILLED = 128 + 9;

    private final int id;
    private final Path directory;
    private final String url;
    private final Supplier<ChildJvm> launcher;
    private final History history;
    private final Http http;
    private final Set<ChildJvm> toldToEnd = ConcurrentHashMap.newKeySet();
    private final Map<Effect, Long> ofEarlierProcesses = new EnumMap<>(Effect.class);
    private final Set<Integer> incarnations = new HashSet<>();
    private String metrics = "";
    private volatile ChildJvm child;
    private boolean paused;

    BrokerProcess(int id, Path directory, String url, Supplier<ChildJvm> launcher, History history, Http http) {
        this.id = id;
        this.directory = directory;
        this.url = url;
        this.launcher = launcher;
        this.history = history;
        this.http = http;
    }

    public int id() {
        return id;
    }

    public Path directory() {
        return directory;
    }

    /** Not through a proxy. */
    String url() {
        return url;
    }

    public boolean isRunning() {
        return child != null && child.handle().isAlive();
    }

    public boolean isReady() {
        return isRunning() && !paused && child.ready().isDone();
    }

    /** Does not wait, so the next fault may hit it while it recovers. */
    public void start() {
        for (Effect effect : Effect.values()) {
            ofEarlierProcesses.merge(effect, effect.countIn(metrics), Long::sum);
        }
        metrics = "";
        paused = false;
        ChildJvm started = launcher.get();
        child = started;
        started.ended().thenAccept(how -> {
            if (!toldToEnd.remove(started)) {
                history.report(Anomaly.Kind.BROKER_EXITED, how);
            }
        });
    }

    /** SIGKILL, to all before it waits for any. */
    static void kill(List<BrokerProcess> brokers) {
        ChildJvm.killAll(brokers.stream()
                .filter(BrokerProcess::isRunning)
                .map(BrokerProcess::doom)
                .toList());
    }

    /** SIGTERM. */
    CompletableFuture<?> terminate() {
        return doom().stop().thenAccept(process -> {
            if (process.exitValue() == KILLED) {
                history.report(Anomaly.Kind.BROKER_ERROR, this + " did not end on SIGTERM, and was killed");
            }
        });
    }

    private ChildJvm doom() {
        toldToEnd.add(child);
        return child;
    }

    /** SIGSTOP or SIGCONT, to all at once. */
    public static void setPaused(List<BrokerProcess> brokers, boolean paused) {
        brokers.forEach(broker -> broker.paused = paused);
        ChildJvm.setPaused(
                brokers.stream()
                        .filter(BrokerProcess::isRunning)
                        .map(broker -> broker.child)
                        .toList(),
                paused);
    }

    /** Counters die with their process. A broker that does not answer keeps its last ones, so totals are lower bounds. */
    public void readMetrics() throws InterruptedException {
        try {
            if (isRunning() && !paused) {
                metrics = new String(http.getBytes(url + "/metrics", PATIENCE), UTF_8);
            }
        } catch (IOException | ProblemException starting) {
            // It has counted little or nothing yet.
        }
    }

    public long count(Effect effect) {
        if (effect != Effect.NEW_INCARNATIONS) {
            return ofEarlierProcesses.getOrDefault(effect, 0L) + effect.countIn(metrics);
        }
        incarnations.add(incarnation());
        return incarnations.stream().filter(incarnation -> incarnation > 1).count();
    }

    /** As its data directory has it, or 0 while that has none. */
    private int incarnation() {
        String field = "incarnation=";
        try {
            return Files.readAllLines(directory.resolve("identity")).stream()
                    .filter(line -> line.startsWith(field))
                    .mapToInt(line -> Integer.parseInt(line.substring(field.length())))
                    .sum();
        } catch (IOException wiped) {
            return 0;
        }
    }

    @Override
    public String toString() {
        return "broker " + id;
    }
}
