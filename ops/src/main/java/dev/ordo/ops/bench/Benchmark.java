package dev.ordo.ops.bench;

import dev.ordo.ops.bench.Result.Trial;
import dev.ordo.ops.bench.Workload.Chore;
import dev.ordo.ops.bench.Workload.Variant;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.protocol.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes one service through workloads: warm up, choose the producer's settings, measure. */
final class Benchmark {
    private static final Duration READER_PATIENCE = Duration.ofSeconds(60);

    /** A topic beyond this size is replaced before a measured run, which would else pay for earlier runs' writeback. */
    private static final long HEAVY_BYTES = 256L << 20;

    private interface BacklogWork {
        Run run(BenchTopic backlog) throws IOException, InterruptedException;
    }

    private final Service service;
    private final @Nullable Scratch scratch;
    private final Schedule schedule;
    private final Consumer<String> progress;

    /** The scratch directory is where the service keeps its files, if it runs on this machine. */
    Benchmark(Service service, @Nullable Scratch scratch, Schedule schedule, Consumer<String> progress) {
        this.service = service;
        this.scratch = scratch;
        this.schedule = schedule;
        this.progress = progress;
    }

    /** Small writes come first: bulk alone makes too few requests for the code of a request to be compiled. */
    void warmUpCluster() throws IOException, InterruptedException {
        if (schedule.clusterWarmUp().isZero()) {
            return;
        }
        Duration third = schedule.clusterWarmUp().dividedBy(3);
        progress.accept("warming up for %d s".formatted(schedule.clusterWarmUp().toSeconds()));
        warmUpWith(Workloads.MANY_WRITERS, third.multipliedBy(2));
        warmUpWith(Workloads.BULK_SHARDED, third);
    }

    Result measure(Workload workload) throws IOException, InterruptedException {
        if (workload.variant() instanceof Variant.Replay replay) {
            return measureBacklog(workload, new Replay(service, scratch, replay.cached(), READER_PATIENCE)::run);
        }
        if (workload.variant() instanceof Variant.Copy && service instanceof OrdoService ordo) {
            return measureBacklog(workload, new ReplicaCopy(ordo, ownScratch())::run);
        }
        if (workload.variant() instanceof Variant.Start) {
            return repeat(
                    workload, Map.of(), new ColdStart(service.own(), ownScratch(), workload, READER_PATIENCE)::run);
        }
        if (workload.variant() instanceof Variant.Kept kept && service instanceof OrdoService ordo) {
            return measureKept(workload, kept.bytes(), ordo);
        }
        if (workload.variant() instanceof Variant.Beside beside && service instanceof OrdoService ordo) {
            return measureBeside(workload, beside.chore(), ordo);
        }
        return measureLoad(workload);
    }

    private Scratch ownScratch() {
        service.own();
        return Objects.requireNonNull(scratch);
    }

    private Result measureBacklog(Workload workload, BacklogWork work) throws IOException, InterruptedException {
        try (Stage stage = new Stage(workload)) {
            progress.accept("%s: writing %s".formatted(workload, Units.formatSize(schedule.backlogBytes())));
            Map<String, String> settings = service.producerSettings(workload).get(0);
            Load load = stage.load(settings);
            load.fill(schedule.backlogBytes());
            if (scratch != null) {
                scratch.settle(0);
            }
            return repeat(workload, settings, duration -> work.run(load.topic()));
        }
    }

    private Result measureKept(Workload workload, long bytes, OrdoService ordo)
            throws IOException, InterruptedException {
        try (Stage stage = new Stage(workload)) {
            Load load = stage.load(Map.of());
            load.fill(bytes);
            load.topic().reader().close();
            ownScratch().settle(0);
            Upkeep upkeep = Upkeep.of(ordo, load.topic());
            return repeat(workload, Map.of(), slice -> upkeep.run(schedule.measure()));
        }
    }

    private Result measureBeside(Workload workload, Chore chore, OrdoService ordo)
            throws IOException, InterruptedException {
        Chores chores = new Chores(ordo, ownScratch(), schedule.backlogBytes(), READER_PATIENCE);
        try (Stage writers = new Stage(workload);
                Stage backlog = new Stage(Chores.backlogFor(chore))) {
            writers.load(Map.of()).run(schedule.measure());
            return repeat(
                    workload, Map.of(), slice -> chores.run(chore, backlog.load(Map.of()), writers.load(Map.of())));
        }
    }

    private Result repeat(Workload workload, Map<String, String> settings, WarmUp.Work work)
            throws IOException, InterruptedException {
        WarmUp warmUp = WarmUp.untilLevel(work, schedule.warmUp());
        progress.accept(workload + ": " + warmUp);
        List<Run> runs = new ArrayList<>();
        while (runs.size() < schedule.runs()) {
            note(workload, runs, work.run(schedule.measure()));
        }
        return new Result(workload, warmUp, List.of(), settings, runs);
    }

    private Result measureLoad(Workload workload) throws IOException, InterruptedException {
        List<Map<String, String>> choices = service.producerSettings(workload);
        Scene scene = Scene.of(service, workload);
        try (Stage stage = new Stage(workload)) {
            WarmUp warmUp = WarmUp.untilLevel(stage.load(choices.get(0))::run, schedule.warmUp());
            progress.accept(workload + ": " + warmUp);

            List<Trial> sweep = choices.size() > 1 ? sweep(stage, choices) : List.of();
            Map<String, String> settings = sweep.isEmpty() ? choices.get(0) : best(workload, sweep);

            List<Run> runs = new ArrayList<>();
            while (runs.size() < schedule.runs()) {
                stage.makeRoom();
                if (scene instanceof Failover && !runs.isEmpty()) {
                    stage.close(); // The last run has left the topic's leaders on two brokers.
                }
                note(workload, runs, scene.run(stage.load(settings), schedule.measure()));
            }
            return new Result(workload, warmUp, sweep, settings, runs);
        }
    }

    private void note(Workload workload, List<Run> runs, Run run) {
        runs.add(run);
        progress.accept("%s: run %d of %d: %s"
                .formatted(workload, runs.size(), schedule.runs(), run.describe(workload.headlines())));
    }

    private void warmUpWith(Workload workload, Duration duration) throws IOException, InterruptedException {
        try (Stage stage = new Stage(workload)) {
            stage.load(service.producerSettings(workload).get(0)).run(duration);
        }
    }

    private List<Trial> sweep(Stage stage, List<Map<String, String>> choices) throws IOException, InterruptedException {
        List<Trial> sweep = new ArrayList<>();
        if (!schedule.sweep().isZero()) {
            for (Map<String, String> settings : choices) {
                stage.makeRoom();
                Run run = stage.load(settings).run(schedule.sweep());
                sweep.add(new Trial(settings, run));
                progress.accept(
                        "%s: %s: %s".formatted(stage.workload, settings, run.describe(stage.workload.headlines())));
            }
        }
        return sweep;
    }

    static Map<String, String> best(Workload workload, List<Trial> sweep) {
        Metric metric = workload.headlines().get(0);
        return Collections.max(
                        sweep,
                        Comparator.comparingDouble(
                                trial -> metric.advantage(trial.run().get(metric), 1)))
                .settings();
    }

    /** The topic and the producer of the moment. Each is kept for as long as it will do, and made when needed. */
    private final class Stage implements AutoCloseable {
        private final Workload workload;
        private @Nullable BenchTopic topic;
        private @Nullable Load load;
        private Map<String, String> loadSettings = Map.of();

        Stage(Workload workload) {
            this.workload = workload;
        }

        Load load(Map<String, String> settings) throws InterruptedException {
            if (topic == null) {
                topic = new BenchTopic(service, workload, READER_PATIENCE);
            }
            if (load == null || !loadSettings.equals(settings)) {
                closeLoad();
                load = new Load(service, topic, settings);
                loadSettings = settings;
                load.prime();
                // A new producer first has to allocate its buffers, which would count against the larger ones.
                load.run(schedule.measure().dividedBy(16));
            }
            return load;
        }

        /** Trials need this as much as runs do, or a sweep would pick the settings for another state of the page cache. */
        void makeRoom() throws IOException, InterruptedException {
            if (workload.isBulk() && topic != null && topic.bytes() > HEAVY_BYTES) {
                close();
            }
        }

        @Override
        public void close() throws IOException, InterruptedException {
            BenchTopic dropped = topic;
            topic = null;
            if (dropped == null) {
                return;
            }
            long freeBefore = scratch == null ? 0 : scratch.freeBytes();
            try (dropped) {
                closeLoad();
            }
            if (scratch != null && !Signals.received()) {
                // Most of its replicas, less a margin: other programs use the disk too.
                scratch.settle(freeBefore + dropped.bytes() * workload.replicas() * 5 / 6 - HEAVY_BYTES);
            }
        }

        private void closeLoad() {
            try (Load closing = load) {
                load = null;
            }
        }
    }
}
