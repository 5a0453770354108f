package dev.ordo.ops;

import dev.ordo.ops.admin.ClusterCommand;
import dev.ordo.ops.admin.TopicCommand;
import dev.ordo.ops.bench.BenchCommand;
import dev.ordo.ops.pipe.ConsumeCommand;
import dev.ordo.ops.pipe.ProduceCommand;
import dev.ordo.ops.server.DevCommand;
import dev.ordo.ops.server.ServerCommand;
import dev.ordo.ops.storage.StorageCommand;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code ordo} command. */
@Command(
        name = "ordo",
        description = "A partitioned log service that fsyncs every acknowledged record on a majority.",
        footer = "%nNew here? Run: ordo dev")
public final class Main implements Callable<Integer> {
    private final Terminal terminal;
    private final CommandLine line = new CommandLine(this);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", description = "Show the version.")
    boolean version;

    private Main(Terminal terminal) {
        this.terminal = terminal;
        line.addSubcommand(new DevCommand(terminal))
                .addSubcommand(new ServerCommand(terminal).withFlags())
                .addSubcommand(new TopicCommand(terminal))
                .addSubcommand(new ProduceCommand(terminal))
                .addSubcommand(new ConsumeCommand(terminal))
                .addSubcommand(new ClusterCommand(terminal))
                .addSubcommand(new StorageCommand(terminal))
                .addSubcommand(new BenchCommand(terminal));
    }

    public static void main(String[] arguments) {
        System.exit(run(Terminal.ofProcess(), arguments));
    }

    static int run(Terminal terminal, String... arguments) {
        return terminal.execute(new Main(terminal).line, arguments);
    }

    @Override
    public Integer call() {
        if (version) {
            terminal.print("ordo " + Main.class.getPackage().getImplementationVersion() + "\n");
            return 0;
        }
        line.usage(line.getErr());
        return Failure.USAGE;
    }
}
