package dev.ordo.ops.bench;

import dev.ordo.client.ClientOptions;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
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
    private static final int MAX_BROKERS = 9;

    private final Terminal terminal;

    @Mixin
    final BenchOptions options = new BenchOptions();

    // Unlike other verbs, this one ignores ORDO_URL: nobody should flood a cluster because of a forgotten variable.
    @Option(
            names = "--url",
            paramLabel = "URLS",
            description = "The cluster to load. Default: local brokers, started for the purpose.")
    @Nullable
    String url;

    @Option(names = "--ca", paramLabel = "FILE", description = "The authorities to trust for --url. Default: ORDO_CA.")
    @Nullable
    Path ca;

    @Option(names = "--tls", description = "Give local brokers TLS on both ports, and the client a token.")
    boolean tls;

    @Option(names = "--brokers", paramLabel = "N", description = "How many local brokers to start, 3 to 9. Default: 3.")
    int brokers = Contender.BROKERS;

    @Option(names = "--out", paramLabel = "DIR", description = "Also write the tables as bench.md, and linger.svg.")
    @Nullable
    Path out;

    @Option(names = "--json", description = "Print one line of JSON per workload.")
    boolean json;

    public BenchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Workload> workloads = options.workloads(url == null);
        Schedule schedule = options.schedule(USUAL);
        if (url != null && (tls || brokers != Contender.BROKERS)) {
            throw Failure.usage("--brokers and --tls are for local brokers: leave them out, or leave out --url");
        }
        if (brokers < Contender.BROKERS || brokers > MAX_BROKERS) {
            throw Failure.usage("--brokers must be from %d to %d".formatted(Contender.BROKERS, MAX_BROKERS));
        }
        if (out != null) {
            BenchOptions.prepareOut(out);
        }
        Signals.interruptThisThread();
        List<Result> results = new ArrayList<>();
        try (Scratch scratch = url == null ? new Scratch(options.data(), terminal::say) : null;
                Service service = connect(scratch)) {
            Benchmark benchmark = new Benchmark(service, scratch, schedule, terminal::say);
            benchmark.warmUpCluster();
            for (Workload workload : workloads) {
                Result result = benchmark.measure(workload);
                results.add(result);
                if (json) {
                    terminal.printJson(result.toJson());
                }
            }
        } finally {
            // A workload that fails has no figures, but those before it have taken minutes to get theirs.
            if (!results.isEmpty()) {
                report(new Findings(results));
            }
        }
        return 0;
    }

    private void report(Findings findings) throws IOException {
        if (!json) {
            terminal.print(findings.text());
        }
        if (out != null) {
            findings.writeTo(out).forEach(file -> terminal.say("Wrote " + file));
        }
    }

    private Service connect(@Nullable Scratch scratch) throws IOException, InterruptedException {
        if (scratch == null) {
            ClientOptions access = ClientOptions.from(terminal.environment());
            return new OrdoService(Objects.requireNonNull(url), ca == null ? access : access.withCa(ca), null);
        }
        terminal.say("starting %d brokers in %s".formatted(brokers, scratch.directory()));
        return options.ordo(brokers, tls).starter().start(scratch);
    }
}
