package dev.ordo.ops.bench;

import static java.util.Objects.requireNonNull;

import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs the same workloads on several systems, one system at a time, each on a cluster that stays up throughout. */
public final class Comparison {
    public static final String ORDO = "ordo";

    private final List<Workload> workloads;
    private final Schedule schedule;
    private final Path data;
    private final Consumer<String> progress;
    private final long start = System.nanoTime();

    public Comparison(List<Workload> workloads, Schedule schedule, Path data, Consumer<String> progress) {
        this.workloads = workloads;
        this.schedule = schedule;
        this.data = data;
        this.progress = progress;
    }

    public Report run(List<Contender> contenders) throws IOException, InterruptedException {
        Report report = new Report(schedule);
        try (Scratch scratch = new Scratch(data, warning -> {})) {
            report.describe(Machine.measure(scratch.directory(), schedule.backlogBytes() / 2));
        } catch (IOException | UnsupportedOperationException e) {
            progress.accept("cannot measure this machine's limits, which takes direct I/O: " + e.getMessage());
        }
        for (Contender contender : contenders) {
            Consumer<String> say = line -> tell(contender, line);
            say.accept("starting %d brokers".formatted(Contender.BROKERS));
            try (Scratch scratch = new Scratch(data, say);
                    Service service = contender.starter().start(scratch)) {
                report.describe("file_system", scratch.fileSystem());
                report.describe(contender.name(), service.version());
                Benchmark benchmark = new Benchmark(service, scratch, schedule, say);
                benchmark.warmUpCluster();
                Map<Workload, Optional<Result>> measured = new HashMap<>();
                for (Workload workload : workloads) {
                    Workload run = service.isOrdo()
                            ? workload
                            : Workloads.onPeer(workload).orElse(null);
                    if (run == null) {
                        report.addUnable(contender.name(), workload);
                        continue;
                    }
                    if (!measured.containsKey(run)) {
                        measured.put(run, measure(benchmark, contender, run, report));
                    }
                    requireNonNull(measured.get(run))
                            .ifPresent(result -> report.add(contender.name(), result.as(workload)));
                }
            }
        }
        return report;
    }

    /** A failed workload has no figures and fails the comparison, but the others are still worth their minutes. */
    private Optional<Result> measure(Benchmark benchmark, Contender contender, Workload workload, Report report)
            throws IOException, InterruptedException {
        try {
            return Optional.of(benchmark.measure(workload));
        } catch (RuntimeException e) {
            if (Signals.received()) {
                throw e;
            }
            String reason = Terminal.explain(e).getMessage();
            tell(contender, workload + " failed: " + reason);
            report.addFailure(contender.name(), workload, reason);
            return Optional.empty();
        }
    }

    private void tell(Contender contender, String line) {
        long seconds = (System.nanoTime() - start) / 1_000_000_000;
        progress.accept("%2d:%02d %s: %s".formatted(seconds / 60, seconds % 60, contender.name(), line));
    }
}
