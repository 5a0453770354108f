package dev.ordo.ops.server;

import dev.ordo.broker.BrokerConfig;
import dev.ordo.broker.StartupException;
import dev.ordo.broker.security.SecuritySettings;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Logging;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Table;
import dev.ordo.ops.terminal.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ordo dev}. */
@Command(name = "dev", description = "Run a broker, or a cluster, on this machine. It keeps its data.")
public final class DevCommand implements Callable<Integer> {
    private static final int MAX_BROKERS = DevDirectory.MAX_BROKERS;
    private static final Set<ServerSetting> OWN_SETTINGS = EnumSet.of(
            ServerSetting.DATA, ServerSetting.ID, ServerSetting.LISTEN, ServerSetting.PEER_LISTEN, ServerSetting.PEERS);
    private static final int MAX_PORT = 65_535 - LocalCluster.PEER_PORT_DISTANCE - MAX_BROKERS;

    private final Terminal terminal;

    @Option(
            names = "--brokers",
            paramLabel = "N",
            description = "More than one run as processes, and more than before join. Default: 1.")
    int brokers = 1;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The first broker's; the others follow. Peers use the ports 100 higher. Default: 7400.")
    int port = 7400;

    @Option(names = "--data", paramLabel = "DIR", description = "Default: ./ordo-data.")
    Path data = Path.of("ordo-data");

    @Option(
            names = "--cors-origins",
            paramLabel = "ORIGIN",
            split = ",",
            description = "Sites whose pages may use the brokers, such as http://localhost:5173.")
    List<String> corsOrigins = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "A setting of ordo server for every broker; {id} stands for its number. May be repeated.")
    Map<String, String> furtherSettings = new LinkedHashMap<>();

    public DevCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (brokers < 1 || brokers > MAX_BROKERS) {
            throw Failure.usage("--brokers must be from 1 to " + MAX_BROKERS);
        }
        if (port < 1 || port > MAX_PORT) {
            throw Failure.usage("--port must be from 1 to " + MAX_PORT);
        }
        Layout asked = new Layout(data.toAbsolutePath().normalize(), brokers, port);
        ServerSettings settings = settingsOf(1, asked);
        BrokerConfig first = settings.toConfig();
        Logging.use(settings.logFormat());
        Layout layout = DevDirectory.claim(first.url().getScheme().equals("https") ? asked.overTls() : asked);
        try {
            if (brokers == 1) {
                ServerCommand.serve(terminal, first, url -> welcome(layout, 1, ""));
            } else {
                runProcesses(layout);
            }
        } catch (Failure | StartupException e) {
            // A broker names its own flags as the cure, and this command has one for both.
            Failure failure = Terminal.explain(e);
            throw new Failure(failure.exitCode(), failure.getMessage().replaceAll("--(peer-)?listen", "--port"));
        }
        return 0;
    }

    private ServerSettings settingsOf(int id, Layout layout) {
        ServerSettings settings = new ServerSettings();
        settings.addFlag(ServerSetting.DATA, layout.directory(id).toString());
        settings.addFlag(ServerSetting.LISTEN, layout.address(id));
        settings.addFlag(ServerSetting.PEER_LISTEN, layout.peerAddress(id));
        givenTo(id).forEach(settings::addFlag);
        return settings;
    }

    private Map<ServerSetting, String> givenTo(int id) {
        Map<ServerSetting, String> given = new EnumMap<>(ServerSetting.class);
        given.put(ServerSetting.CORS_ORIGINS, String.join(",", corsOrigins));
        furtherSettings.forEach((name, value) -> {
            ServerSetting setting = ServerSettings.named(name, ServerSetting::key, "'" + name + "'");
            if (OWN_SETTINGS.contains(setting)) {
                throw Failure.usage(
                        "ordo dev chooses '%s' itself: use its own options, or ordo server".formatted(name));
            }
            given.put(setting, value.replace("{id}", Integer.toString(id)));
        });
        return given;
    }

    /** A broker that is killed stays down, as whoever killed it wants to see what happens then. */
    private void runProcesses(Layout layout) throws InterruptedException {
        Signals.interruptThisThread();
        try (LocalCluster cluster = new LocalCluster(layout, List.of(), terminal::say)) {
            for (int id : layout.ids()) {
                givenTo(id).forEach((setting, value) -> cluster.addSetting(id, setting.flag() + "=" + value));
            }
            List<Integer> ids = startMembers(cluster);
            Table members = new Table("broker", "url", "pid");
            BlockingQueue<String> endings = new LinkedBlockingQueue<>();
            for (int id : ids) {
                members.add(id, layout.url(id), cluster.broker(id).handle().pid());
                cluster.broker(id).ended().thenAccept(endings::add);
            }
            welcome(layout, ids.get(0), members.text() + "\n");
            for (int left = ids.size() - 1; left > 0; left--) {
                terminal.say("%s; %d of %d still running. Restart ordo dev to bring it back."
                        .formatted(endings.take(), left, ids.size()));
            }
            throw new Failure(endings.take() + ", and none is left");
        }
    }

    /** A broker that was decommissioned in an earlier run refuses to start, which is no reason for the others not to. */
    private static List<Integer> startMembers(LocalCluster cluster) throws InterruptedException {
        List<Integer> ids = new ArrayList<>(cluster.layout().ids());
        while (true) {
            try {
                cluster.start(ids);
                return ids;
            } catch (StartupException e) {
                String cause = String.valueOf(e.getMessage());
                if (!ids.removeIf(id -> ServerCommand.saysDecommissioned(cause, id))) {
                    throw e;
                }
            }
        }
    }

    private void welcome(Layout layout, int first, String members) {
        SecuritySettings security = settingsOf(first, layout).toConfig().security();
        terminal.print("""
                Ordo is ready at %1$s, with its data in %2$s. Ctrl-C stops it.

                %3$sTry, in another terminal:
                %4$s""".formatted(
                        layout.url(first), layout.data(), members, FirstRequests.to(layout.url(first), security)));
    }
}
