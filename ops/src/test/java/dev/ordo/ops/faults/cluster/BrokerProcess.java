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
import java.util.function.Function;
import java.util.stream.Stream;

/** One broker id, through all the processes that have it in turn. */
public final class BrokerProcess {
    private enum Tenure {
        STAYING,
        LEAVING,
        GONE
    }

    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int KILLED = 128 + 9;

    private final int id;
    private final Path directory;
    private final String rack;
    private final Function<BrokerProcess, ChildJvm> launcher;
    private final History history;
    private final Http http;
    private final Set<ChildJvm> toldToEnd = ConcurrentHashMap.newKeySet();
    private final Map<Effect, Long> ofEarlierProcesses = new EnumMap<>(Effect.class);
    private final Set<Integer> incarnations = new HashSet<>();
    private String metrics = "";
    private volatile ChildJvm child;
    private volatile Site site;
    private volatile Tenure tenure = Tenure.STAYING;
    private volatile boolean failed;
    private boolean wasAskedToLeave;
    private boolean paused;

    BrokerProcess(
            int id,
            Path directory,
            String rack,
            Function<BrokerProcess, ChildJvm> launcher,
            History history,
            Http http) {
        this.id = id;
        this.directory = directory;
        this.rack = rack;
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

    String rack() {
        return rack;
    }

    Site site() {
        return site;
    }

    /** From its next start on. */
    void moveTo(Site newSite) {
        site = newSite;
    }

    boolean isAt(int port) {
        return !isGone() && site.port() == port;
    }

    /** It may now end by itself, as decommissioned, and is then gone. */
    public void expectToLeave() {
        wasAskedToLeave = true;
        tenure = Tenure.LEAVING;
    }

    public void stay() {
        tenure = Tenure.STAYING;
    }

    /** It is never started again. */
    void abandon() {
        wasAskedToLeave = true;
        tenure = Tenure.GONE;
    }

    boolean wasAskedToLeave() {
        return wasAskedToLeave;
    }

    public boolean isLeaving() {
        return tenure == Tenure.LEAVING;
    }

    boolean isGone() {
        return tenure == Tenure.GONE;
    }

    /** Whether it has ended by itself, with no reason to. */
    public boolean hasFailed() {
        return failed;
    }

    public boolean isRunning() {
        return child != null && child.handle().isAlive();
    }

    public boolean isReady() {
        return isRunning() && !paused && child.ready().isDone();
    }

    /** Does not wait, so the next fault may hit it while it recovers. */
    public void start() {
        if (isGone()) {
            return;
        }
        for (Effect effect : Effect.values()) {
            ofEarlierProcesses.merge(effect, effect.countIn(metrics), Long::sum);
        }
        metrics = "";
        paused = false;
        ChildJvm started = launcher.apply(this);
        child = started;
        started.ended().thenAccept(how -> {
            if (toldToEnd.remove(started)) {
                return;
            }
            if (tenure != Tenure.STAYING && how.contains("decommissioned")) {
                tenure = Tenure.GONE;
            } else {
                failed = true;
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
                metrics = new String(http.getBytes(site.url() + "/metrics", PATIENCE), UTF_8);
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
        return incarnations.stream()
                .filter(incarnation -> incarnation > 0)
                .skip(1)
                .count();
    }

    /** It may be running, and making or deleting them. */
    public List<Path> replicaFolders() {
        return entriesOf(directory.resolve("replicas"));
    }

    public static String groupOf(Path replicaFolder) {
        return replicaFolder.getFileName().toString().replaceFirst("-r\\d+$", "");
    }

    /** None, if the folder is gone. */
    public static List<Path> entriesOf(Path folder) {
        String[] names = folder.toFile().list();
        return names == null
                ? List.of()
                : Stream.of(names).sorted().map(folder::resolve).toList();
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
