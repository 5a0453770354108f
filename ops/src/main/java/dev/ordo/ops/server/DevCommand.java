package dev.ordo.ops.server;

import dev.ordo.broker.BrokerConfig;
import dev.ordo.broker.StartupException;
import dev.ordo.broker.process.FreePorts;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.ops.terminal.Table;
import dev.ordo.ops.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ordo dev}. */
@Command(name = "dev", description = "Run a broker, or a cluster, on this machine. It keeps its data.")
public final class DevCommand implements Callable<Integer> {
    private static final int MAX_BROKERS = 9;
    private static final int MAX_PORT = 65_535 - LocalCluster.PEER_PORT_DISTANCE - MAX_BROKERS;

    private final Terminal terminal;

    @Option(names = "--brokers", paramLabel = "N", description = "More than one run as processes. Default: 1.")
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
        Layout layout = new Layout(data.toAbsolutePath().normalize(), brokers, port);
        BrokerConfig first = firstBroker(layout);
        claimDirectories(layout);
        try {
            if (brokers == 1) {
                ServerCommand.serve(terminal, first, url -> welcome(layout, ""));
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

    /** The directories are the record of the cluster's size, so all are made before any broker starts. */
    private static void claimDirectories(Layout layout) {
        int before = IntStream.rangeClosed(1, MAX_BROKERS)
                .filter(id -> Files.exists(layout.directory(id)))
                .max()
                .orElse(layout.brokers());
        if (before != layout.brokers()) {
            throw new Failure("%s holds the data of %d broker%s, not %d: run with --brokers %d, or with another --data"
                    .formatted(layout.data(), before, before == 1 ? "" : "s", layout.brokers(), before));
        }
        if (Files.notExists(layout.directory(1))) {
            requireFreePorts(layout); // Or a start that never served would fix the directory's size.
        }
        try {
            for (int id = layout.brokers(); id >= 1; id--) {
                Files.createDirectories(layout.directory(id));
            }
        } catch (IOException e) {
            throw Failure.of("cannot keep data in " + layout.data() + " (choose another place with --data)", e);
        }
    }

    private static void requireFreePorts(Layout layout) {
        IntStream.range(layout.firstPort(), layout.firstPort() + layout.brokers())
                .flatMap(port -> IntStream.of(port, port + LocalCluster.PEER_PORT_DISTANCE))
                .filter(port -> !FreePorts.isFree(port))
                .findFirst()
                .ifPresent(port -> {
                    throw new Failure(
                            "Cannot listen on %s:%d: it is already in use. Stop whatever uses it, or choose another with --port."
                                    .formatted(LocalCluster.HOST, port));
                });
    }

    private BrokerConfig firstBroker(Layout layout) {
        try {
            return BrokerConfig.builder(layout.directory(1))
                    .listen(layout.address(1))
                    .peerListen(layout.peerAddress(1))
                    .corsOrigins(corsOrigins)
                    .build();
        } catch (IllegalArgumentException e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
    }

    /** A broker that is killed stays down, as whoever killed it wants to see what happens then. */
    private void runProcesses(Layout layout) throws InterruptedException {
        Signals.interruptThisThread();
        try (LocalCluster cluster = new LocalCluster(layout, List.of(), terminal::say)) {
            cluster.addSetting(ServerSetting.CORS_ORIGINS.flag() + "=" + String.join(",", corsOrigins));
            cluster.start();
            Table members = new Table("broker", "url", "pid");
            BlockingQueue<String> endings = new LinkedBlockingQueue<>();
            for (int id : layout.ids()) {
                members.add(id, layout.url(id), cluster.broker(id).handle().pid());
                cluster.broker(id).ended().thenAccept(endings::add);
            }
            welcome(layout, members.text() + "\n");
            for (int left = brokers - 1; left > 0; left--) {
                terminal.say("%s; %d of %d still running. Restart ordo dev to bring it back."
                        .formatted(endings.take(), left, brokers));
            }
            throw new Failure(endings.take() + ", and none is left");
        }
    }

    private void welcome(Layout layout, String members) {
        terminal.print("""
                Ordo is ready at %1$s, with its data in %2$s. Ctrl-C stops it.

                %3$sTry, in another terminal:
                  curl -X PUT %1$s/v1/topics/hello
                  curl -H 'Content-Type: text/plain' -d 'my first record' %1$s/v1/topics/hello/records
                  curl %1$s/v1/topics/hello/records
                """.formatted(layout.url(1), layout.data(), members));
    }
}
