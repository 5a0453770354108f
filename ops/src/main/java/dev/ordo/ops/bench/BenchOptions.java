package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code ordo bench} and {@code compare} share. */
public final class BenchOptions {
    private static final long QUICK_BACKLOG_BYTES = 256L << 20;

    @Option(
            names = "--workload",
            split = ",",
            paramLabel = "NAME",
            completionCandidates = Workloads.Families.class,
            description = "Any of ${COMPLETION-CANDIDATES}. Default: those up to failover.")
    List<String> workloads = new ArrayList<>();

    @Option(names = "--quick", description = "Short stages and one run: a check, not a measurement.")
    boolean quick;

    @Option(names = "--cluster-warm-up", paramLabel = "TIME", description = "Mixed load before the first workload.")
    @Nullable
    Duration clusterWarmUp;

    @Option(names = "--warm-up", paramLabel = "TIME", description = "The longest warm-up of each workload.")
    @Nullable
    Duration warmUp;

    @Option(names = "--measure", paramLabel = "TIME", description = "The length of each measured run.")
    @Nullable
    Duration measure;

    @Option(names = "--runs", paramLabel = "N", description = "Measured runs of each workload.")
    @Nullable
    Integer runs;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where local brokers get a directory, removed afterwards. Default: the current directory.")
    Path data = Path.of(".");

    @Option(
            names = "--broker-flag",
            paramLabel = "FLAG",
            description = "A further JVM flag for local Ordo brokers, such as a profiler's. May be repeated.")
    List<String> brokerFlags = new ArrayList<>();

    public List<Workload> workloads(boolean ownBrokers) {
        return workloads.isEmpty()
                ? Workloads.usual(ownBrokers)
                : workloads.stream()
                        .map(Workloads::named)
                        .flatMap(List::stream)
                        .distinct()
                        .toList();
    }

    public Schedule schedule(Schedule usual) {
        Schedule base = quick ? Schedule.ofSeconds(3, 2, 1, 2, 1) : usual;
        Schedule chosen = new Schedule(
                Objects.requireNonNullElse(clusterWarmUp, base.clusterWarmUp()),
                Objects.requireNonNullElse(warmUp, base.warmUp()),
                base.sweep(),
                Objects.requireNonNullElse(measure, base.measure()),
                Objects.requireNonNullElse(runs, base.runs()),
                quick ? QUICK_BACKLOG_BYTES : base.backlogBytes());
        if (chosen.runs() < 1 || chosen.measure().isZero()) {
            throw Failure.usage("--runs and --measure must be above zero");
        }
        return chosen;
    }

    /** Makes the directory now, so that no run is wasted on a report that cannot be saved. */
    public static void prepareOut(Path out) {
        try {
            Files.createDirectories(out);
        } catch (IOException e) {
            throw Failure.of("cannot make the directory " + out + " for --out", e);
        }
        if (!Files.isWritable(out)) {
            throw Failure.usage("--out must be a directory that can be written to, and " + out + " is not");
        }
    }

    /** The JVM flags that local Ordo brokers get beyond their usual ones. */
    public String extraFlags() {
        return (System.getenv().getOrDefault("ORDO_JAVA_OPTS", "") + " " + String.join(" ", brokerFlags)).strip();
    }

    public Path data() {
        return data;
    }

    public Contender ordo(int brokers, boolean tls) {
        return new Contender(Comparison.ORDO, new LocalOrdo.Setup(brokers, tls, brokerFlags));
    }
}
