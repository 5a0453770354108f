package dev.ordo.ops.compare;

import dev.ordo.ops.bench.BenchOptions;
import dev.ordo.ops.bench.Comparison;
import dev.ordo.ops.bench.Contender;
import dev.ordo.ops.bench.Report;
import dev.ordo.ops.bench.Schedule;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code ops/bin/compare} runs. */
@Command(
        name = "compare",
        description = "Measure Ordo beside Apache Kafka, with and without fsync.",
        sortOptions = false)
public final class CompareCommand implements Callable<Integer> {
    private static final Schedule USUAL = Schedule.ofSeconds(45, 14, 3, 8, 3);

    private final Terminal terminal;

    @Option(
            names = "--system",
            split = ",",
            paramLabel = "NAME",
            description = "ordo, kafka-default or kafka-fsync, in the order to run them. Default: all.")
    List<String> systems = new ArrayList<>();

    @Mixin
    final BenchOptions options = new BenchOptions();

    @Option(
            names = "--kafka-flag",
            paramLabel = "FLAG",
            description = "A further JVM flag for Kafka's brokers. May be repeated.")
    List<String> kafkaFlags = new ArrayList<>();

    @Option(
            names = "--kafka-setting",
            paramLabel = "NAME=VALUE",
            description = "A setting of Kafka's brokers. May be repeated.")
    Map<String, String> kafkaSettings = new TreeMap<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where comparison.json, .md and .svg go. Default: ops/target.")
    Path out = Path.of(System.getProperty("ordo.lib", "lib")).resolveSibling("");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private CompareCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] arguments) {
        Terminal terminal = Terminal.ofProcess();
        System.exit(terminal.execute(new CommandLine(new CompareCommand(terminal)), arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Comparison comparison =
                new Comparison(options.workloads(true), options.schedule(USUAL), options.data(), terminal::say);
        List<Contender> contenders = contenders();
        BenchOptions.prepareOut(out);
        Signals.interruptThisThread();
        Report report = comparison.run(contenders);
        if (!options.extraFlags().isEmpty()) {
            report.describe("ordo_flags", options.extraFlags());
        }
        if (!kafkaFlags.isEmpty() || !kafkaSettings.isEmpty()) {
            report.describe("kafka_tuning", kafkaFlags + " " + kafkaSettings);
        }

        Path json = Files.writeString(out.resolve("comparison.json"), report.json());
        Path markdown = Files.writeString(out.resolve("comparison.md"), report.markdown());
        Path chart = Files.writeString(out.resolve("comparison.svg"), report.svg());
        terminal.print(report.text());
        terminal.say("Wrote %s, %s and %s".formatted(json, markdown, chart));
        return report.failures().isEmpty() ? 0 : Failure.FAILED;
    }

    private List<Contender> contenders() {
        KafkaCluster.Tuning tuning = new KafkaCluster.Tuning(kafkaFlags, kafkaSettings);
        List<Contender> all = List.of(
                options.ordo(Contender.BROKERS, false),
                new Contender("kafka-default", scratch -> new KafkaService(KafkaCluster.start(scratch, false, tuning))),
                new Contender("kafka-fsync", scratch -> new KafkaService(KafkaCluster.start(scratch, true, tuning))));
        List<String> names = all.stream().map(Contender::name).toList();
        for (String system : systems) {
            if (!names.contains(system)) {
                throw Failure.usage("there is no system '%s': choose from %s".formatted(system, names));
            }
        }
        return systems.isEmpty()
                ? all
                : systems.stream()
                        .distinct()
                        .map(system -> all.get(names.indexOf(system)))
                        .toList();
    }
}
