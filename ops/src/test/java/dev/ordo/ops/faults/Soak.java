package dev.ordo.ops.faults;

import dev.ordo.ops.faults.cluster.ClassArchive;
import dev.ordo.ops.faults.cluster.Effect;
import dev.ordo.ops.faults.cluster.Hardware;
import dev.ordo.ops.faults.cluster.Shape;
import dev.ordo.ops.faults.schedule.Fault;
import dev.ordo.ops.faults.schedule.Schedule;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ops/bin/soak}. */
@Command(
        name = "soak",
        description = "Strike clusters with faults under load, and check that they keep every guarantee.",
        showDefaultValues = true,
        sortOptions = false)
public final class Soak implements Callable<Integer> {
    @Option(names = "--minutes", paramLabel = "N", description = "How long to strike for.")
    double minutes = 5;

    @Option(
            names = "--seed",
            paramLabel = "S",
            description = "Fixes the faults. Each further trial takes the next number.")
    long seed = ThreadLocalRandom.current().nextInt(1_000_000_000);

    @Option(
            names = "--brokers",
            paramLabel = "N",
            description = "3, or 5 in three racks, which also join, leave and move replicas.")
    int brokers = Shape.PLAIN.brokers();

    @Option(
            names = "--global-shards",
            paramLabel = "N",
            description = "The shards of each global topic. With several, faults strike their sequencers too.")
    int globalShards = Shape.PLAIN.globalShards();

    @Option(
            names = "--power-cuts",
            description = "Put each broker on a loop device, and cut its power too. Needs root.")
    boolean powerCuts;

    @Option(names = "--without-fsync", description = "The control for --power-cuts, which must fail. Needs eatmydata.")
    boolean withoutFsync;

    @Option(
            names = "--faults",
            split = ",",
            paramLabel = "FAULT",
            description = "Only these, in turn: ${COMPLETION-CANDIDATES}.")
    List<Fault> faults;

    @Option(names = "--rate", paramLabel = "N", description = "The records a second that the writers offer.")
    int rate = 5_000;

    @Option(
            names = "--trial-minutes",
            paramLabel = "N",
            description = "How long one cluster lives before it is checked.")
    double trialMinutes = 3;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the clusters live, and a failed one stays.")
    Path directory = Path.of(System.getProperty("java.io.tmpdir"), "ordo-soak");

    @Option(names = "--help", usageHelp = true, description = "Show this.")
    boolean help;

    @CommandLine.Spec
    CommandLine.Model.CommandSpec command;

    public static void main(String[] arguments) {
        // Ctrl-C must not end the JVM before its brokers are dead and their disks unmounted.
        Thread main = Thread.currentThread();
        CountDownLatch cleanedUp = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interruptAndAwait(main, cleanedUp)));
        int exitCode;
        try {
            exitCode = new CommandLine(new Soak())
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .execute(arguments);
        } finally {
            cleanedUp.countDown();
        }
        System.exit(exitCode);
    }

    private static void interruptAndAwait(Thread main, CountDownLatch cleanedUp) {
        main.interrupt();
        try {
            cleanedUp.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public Integer call() throws IOException {
        require(minutes > 0 && trialMinutes > 0 && rate > 0, "--minutes, --trial-minutes and --rate must be above 0");
        require(!powerCuts || System.getProperty("user.name").equals("root"), "--power-cuts needs root");
        require(brokers == 3 || brokers == 5, "--brokers must be 3 or 5");
        require(globalShards >= 1 && globalShards <= 8, "--global-shards must be from 1 to 8");
        for (Fault fault : faults == null ? List.<Fault>of() : faults) {
            fault.lacks(shape(), hardware()).ifPresent(option -> require(false, fault + " needs " + option));
        }
        require(powerCuts || !withoutFsync, "--without-fsync needs --power-cuts");
        int trials = (int) Math.ceil(minutes / trialMinutes);
        Duration each = Duration.ofMillis((long) (minutes * 60_000 / trials));
        Summary total = Summary.NOTHING;
        boolean interrupted = false;
        try (ClassArchive classes = new ClassArchive(directory)) {
            List<String> jvmFlags = classes.fill();
            for (int trial = 0; trial < trials && total.anomalies().isEmpty(); trial++) {
                total = total.plus(Trial.run(plan(seed + trial, each, jvmFlags), directory, System.out));
            }
        } catch (InterruptedException e) {
            interrupted = true;
            System.out.println("Interrupted. The last trial was not checked, and is not counted.");
        }
        System.out.print("\n" + total);
        return interrupted || !total.anomalies().isEmpty() ? 1 : 0;
    }

    private Plan plan(long trialSeed, Duration time, List<String> jvmFlags) {
        Iterator<Fault> struck = faults == null
                ? Schedule.decks(shape(), hardware(), trialSeed)
                : Stream.generate(() -> faults).flatMap(List::stream).iterator();
        Set<Effect> required = faults == null ? shape().effects() : Set.of();
        return new Plan(trialSeed, shape(), hardware(), jvmFlags, rate, struck, time, required);
    }

    private Shape shape() {
        return new Shape(brokers, globalShards);
    }

    private Hardware hardware() {
        if (!powerCuts) {
            return Hardware.DIRECTORIES;
        }
        return withoutFsync ? Hardware.LOOP_DISKS_WITHOUT_FSYNC : Hardware.LOOP_DISKS;
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new CommandLine.ParameterException(command.commandLine(), message);
        }
    }
}
