package dev.ordo.ops.server;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.broker.StartupException;
import dev.ordo.broker.process.Parent;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Logging;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Terminal;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** {@code ordo server}. */
@Command(
        name = "server",
        description = "Run one broker.",
        footer = "%nA flag such as --peer-listen overrides ORDO_PEER_LISTEN, which overrides peer-listen in the file.")
public final class ServerCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(ServerCommand.class);

    private final Terminal terminal;
    private final CommandLine line;

    @Option(names = "--config", paramLabel = "FILE", description = "A properties file of settings.")
    @Nullable
    String configFile;

    @Option(names = "--child", hidden = true)
    boolean child;

    public ServerCommand(Terminal terminal) {
        this.terminal = terminal;
        line = new CommandLine(this);
        for (ServerSetting setting : ServerSetting.values()) {
            OptionSpec.Builder option = OptionSpec.builder(setting.flag())
                    .type(String.class)
                    .paramLabel(setting.label)
                    .description(setting.description);
            if (setting.label.equals(ServerSetting.SWITCH)) {
                option.arity("0..1").fallbackValue("true");
            }
            line.getCommandSpec().addOption(option.build());
        }
    }

    /** This command, with a flag for each setting. */
    public CommandLine withFlags() {
        return line;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (child) {
            Parent.haltWhenGone();
        }
        ServerSettings settings = settings();
        BrokerConfig config = settings.toConfig();
        Logging.use(settings.logFormat());
        if (child) {
            serve(terminal, config, url -> Parent.reportReady());
        } else if (settings.logFormat() == Logging.Format.JSON) {
            return serveWithJsonOnly(config);
        } else {
            serve(terminal, config, url -> terminal.say("Ordo is ready at " + url));
        }
        return 0;
    }

    /** The first line and the last go through the log too, or whatever parses it would drop just those. */
    private int serveWithJsonOnly(BrokerConfig config) throws InterruptedException {
        try {
            serve(terminal, config, url -> LOG.info("Ordo is ready at {}", url));
            return 0;
        } catch (Failure | StartupException e) {
            Failure failure = Terminal.explain(e);
            LOG.error("{}", failure.getMessage());
            return failure.exitCode();
        }
    }

    /** Runs a broker in this process, until a signal comes or the broker stops itself. */
    static void serve(Terminal terminal, BrokerConfig config, Consumer<URI> onReady) throws InterruptedException {
        Logging.forBroker(terminal.environment());
        try (Broker broker = Broker.start(config)) {
            // No sooner: an interrupt closes any file that its thread is using. Until here, a signal is a crash.
            Signals.interruptThisThread();
            CompletableFuture.anyOf(broker.ready(), broker.stopped()).get();
            if (!broker.stopped().isDone()) {
                onReady.accept(broker.url());
            }
            broker.stopped().get();
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            LOG.debug("The broker stopped itself", cause);
            String line = "the broker stopped: " + (cause instanceof StartupException ? cause.getMessage() : cause);
            throw new Failure(exitCodeAfter(line, config.id()), line);
        } catch (StartupException e) {
            String line = String.valueOf(e.getMessage());
            throw new Failure(exitCodeAfter(line, config.id()), line);
        }
    }

    /** A decommissioned id is a wrong setting from then on, for which a supervisor should not start the broker again. */
    private static int exitCodeAfter(String line, int brokerId) {
        return saysDecommissioned(line, brokerId) ? Failure.USAGE : Failure.FAILED;
    }

    static boolean saysDecommissioned(String line, int brokerId) {
        return line.contains("Broker " + brokerId + " was decommissioned");
    }

    private ServerSettings settings() {
        ServerSettings settings = new ServerSettings();
        for (ServerSetting setting : ServerSetting.values()) {
            String value = line.getCommandSpec().findOption(setting.flag()).getValue();
            if (value != null) {
                settings.addFlag(setting, value);
            }
        }
        settings.addVariables(terminal.environment());
        String file = configFile != null ? configFile : terminal.environment().get(ServerSettings.CONFIG_VARIABLE);
        if (file != null && !file.isBlank()) {
            settings.addFile(Path.of(file));
        }
        return settings;
    }
}
