package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Table;
import dev.ordo.ops.terminal.Terminal;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ordo bench}. */
@Command(name = "bench", description = "Measure throughput and latency, while a reader checks every record.")
public final class BenchCommand implements Callable<Integer> {
    private static final Schedule USUAL = Schedule.ofSeconds(15, 10, 0, 10, 1);

    private final Terminal terminal;

    @Mixin
    final BenchOptions options = new BenchOptions();

    // Unlike other verbs, this one ignores ORDO_URL: nobody should flood a cluster because of a forgotten variable.
    @Option(
            names = "--url",
            paramLabel = "URLS",
            description = "The cluster to load. Default: three local brokers, started for the purpose.")
    @Nullable
    String url;

    @Option(names = "--json", description = "Print one line of JSON per workload.")
    boolean json;

    public BenchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Workload> workloads = options.workloads(url == null);
        Schedule schedule = options.schedule(USUAL);
        Signals.interruptThisThread();
        try (Scratch scratch = url == null ? new Scratch(options.data(), terminal::say) : null;
                Service service = connect(scratch)) {
            Benchmark benchmark = new Benchmark(service, scratch, schedule, terminal::say);
            benchmark.warmUpCluster();
            Table table = Result.table("workload");
            for (Workload workload : workloads) {
                Result result = benchmark.measure(workload);
                result.addTo(table, workload);
                if (json) {
                    terminal.printJson(result.toJson());
                }
            }
            if (!json) {
                terminal.print(table.text());
            }
        }
        return 0;
    }

    private Service connect(@Nullable Scratch scratch) throws IOException, InterruptedException {
        if (scratch == null) {
            return OrdoService.remote(Objects.requireNonNull(url));
        }
        terminal.say("starting %d brokers in %s".formatted(Contender.BROKERS, scratch.directory()));
        return options.ordo().starter().start(scratch);
    }
}
