package dev.ordo.ops;

import dev.ordo.ops.admin.BrokerCommand;
import dev.ordo.ops.admin.ClusterCommand;
import dev.ordo.ops.admin.GroupCommand;
import dev.ordo.ops.admin.TopicCommand;
import dev.ordo.ops.bench.BenchCommand;
import dev.ordo.ops.pipe.ConsumeCommand;
import dev.ordo.ops.pipe.ProduceCommand;
import dev.ordo.ops.recipe.RecipeCommand;
import dev.ordo.ops.security.CredentialsCommand;
import dev.ordo.ops.security.TokenCommand;
import dev.ordo.ops.server.DevCommand;
import dev.ordo.ops.server.ServerCommand;
import dev.ordo.ops.storage.StorageCommand;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code ordo} command. */
@Command(
        name = "ordo",
        description = "A partitioned log service that fsyncs every acknowledged record on a majority.",
        footer = {
            "%nExit codes: 0 done, 1 failed, 2 bad usage, 3 a condition failed, 4 the outcome is unknown.",
            "New here? Run: ordo dev"
        })
public final class Main implements Callable<Integer> {
    private static final List<String> VERBS = List.of(
            "dev",
            "server",
            "topic",
            "produce",
            "consume",
            "group",
            "cluster",
            "broker",
            "token",
            "credentials",
            "storage",
            "bench",
            "recipe",
            CompletionCommand.NAME);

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

    /** Builds only the verb that was named, if one was: reading the annotations of all would slow every start. */
    private Main(Terminal terminal, String firstArgument) {
        this.terminal = terminal;
        boolean needsOnlyItself = VERBS.contains(firstArgument) && !firstArgument.equals(CompletionCommand.NAME);
        for (String name : needsOnlyItself ? List.of(firstArgument) : VERBS) {
            line.addSubcommand(verb(name));
        }
    }

    public static void main(String[] arguments) {
        System.exit(run(Terminal.ofProcess(), arguments));
    }

    static int run(Terminal terminal, String... arguments) {
        return terminal.execute(new Main(terminal, arguments.length == 0 ? "" : arguments[0]).line, arguments);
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

    private Object verb(String name) {
        return switch (name) {
            case "dev" -> new DevCommand(terminal);
            case "server" -> new ServerCommand(terminal).withFlags();
            case "topic" -> new TopicCommand(terminal).withLogVerbs();
            case "produce" -> new ProduceCommand(terminal);
            case "consume" -> new ConsumeCommand(terminal);
            case "group" -> new GroupCommand(terminal);
            case CompletionCommand.NAME -> new CompletionCommand(terminal, line);
            case "recipe" -> new RecipeCommand(terminal);
            case "cluster" -> new ClusterCommand(terminal).withRebalance();
            case "broker" -> new BrokerCommand(terminal);
            case "token" -> new TokenCommand(terminal);
            case "credentials" -> new CredentialsCommand(terminal);
            case "storage" -> new StorageCommand(terminal);
            case "bench" -> new BenchCommand(terminal);
            default -> throw new IllegalArgumentException(name);
        };
    }
}
