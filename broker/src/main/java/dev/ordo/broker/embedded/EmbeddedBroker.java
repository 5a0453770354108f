package dev.ordo.broker.embedded;

import dev.ordo.broker.StartupException;
import dev.ordo.broker.process.ChildJvm;
import dev.ordo.broker.process.FreePorts;
import dev.ordo.client.Ordo;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A real broker for tests: a cluster of one, on free loopback ports, with its data in a temporary directory.
 *
 * <pre>{@code
 * try (EmbeddedBroker broker = EmbeddedBroker.start()) {
 *     Topic orders = broker.client().createTopic("orders", TopicSpec.global());
 * }
 * }</pre>
 *
 * <p>It runs in a child JVM on this one's class path, so this one needs no flags, and gains no system properties. The
 * child ends, and deletes its data, even if this JVM is killed. It is thread-safe.
 */
public final class EmbeddedBroker implements AutoCloseable {
    /** Another process may take a port between the finding and the use of it. */
    private static final int PORT_ATTEMPTS = 3;

    private static final int KEPT_LINES = 20;

    /** Options meant for this JVM, such as a debugger's port, would keep the child from starting. */
    private static final Map<String, String> NO_INHERITED_OPTIONS =
            Map.of("JAVA_TOOL_OPTIONS", "", "JDK_JAVA_OPTIONS", "", "_JAVA_OPTIONS", "");

    private final Path home;
    private final @Nullable Consumer<String> log;
    private final int port;
    private final Ordo client;
    private @Nullable ChildJvm child;
    private boolean closed;

    private EmbeddedBroker(Path home, @Nullable Consumer<String> log) {
        this.home = home;
        this.log = log;
        port = FreePorts.first(1);
        client = Ordo.connect(url());
    }

    /**
     * Returns once the broker takes requests. It prints nothing.
     *
     * @throws StartupException with the cause, if it does not come up
     */
    public static EmbeddedBroker start() {
        return launch(null);
    }

    /**
     * Does what {@link #start()} does, and hands over each line that the broker prints. It logs through the SLF4J
     * provider on the class path, with that provider's configuration.
     */
    public static EmbeddedBroker start(Consumer<String> log) {
        return launch(log);
    }

    /** Where it listens, for HTTP and for {@link Ordo#connect(String)}. A restart keeps it. */
    public String url() {
        return "http://" + FreePorts.HOST + ":" + port;
    }

    /** A client with default options, which is closed with the broker. */
    public Ordo client() {
        return client;
    }

    /** Kills the broker as a crash would, and keeps its data. It shows what an application does in an outage. */
    public synchronized void kill() {
        if (child != null) {
            child.kill();
            child = null;
        }
    }

    /** Kills the broker if it runs, and returns once it is back, with all that it had acknowledged. */
    public synchronized void restart() {
        if (closed) {
            throw new IllegalStateException("this broker is closed");
        }
        kill();
        Queue<String> lastLines = new ConcurrentLinkedQueue<>();
        List<String> arguments = BrokerMain.arguments(home, port, log != null);
        child = new ChildJvm("embedded broker", arguments, NO_INHERITED_OPTIONS, line -> printed(line, lastLines));
        try {
            ChildJvm.awaitReady(List.of(child));
        } catch (StartupException e) {
            kill();
            throw new StartupException((e.getMessage() + "\n" + String.join("\n", lastLines)).strip(), e);
        } catch (InterruptedException e) {
            kill();
            Thread.currentThread().interrupt();
            throw new StartupException("interrupted while the embedded broker started", e);
        }
    }

    /** Closes the {@link #client}, which flushes its producers; then stops the broker and deletes its data. */
    @Override
    public synchronized void close() {
        closed = true;
        try {
            client.close();
        } finally {
            kill();
            Disk.deleteTree(home);
        }
    }

    private static EmbeddedBroker launch(@Nullable Consumer<String> log) {
        for (int attempt = 1; ; attempt++) {
            EmbeddedBroker broker = new EmbeddedBroker(newHome(), log);
            try {
                broker.restart();
                return broker;
            } catch (RuntimeException e) {
                broker.close();
                boolean portTaken =
                        !FreePorts.isFree(broker.port) || !FreePorts.isFree(broker.port + FreePorts.PEER_PORT_DISTANCE);
                if (!portTaken || attempt == PORT_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private static Path newHome() {
        try {
            return Files.createTempDirectory("ordo-embedded-");
        } catch (IOException e) {
            throw new StartupException("cannot make a directory for the broker (" + e + "); check java.io.tmpdir", e);
        }
    }

    private void printed(String line, Queue<String> lastLines) {
        lastLines.add(line);
        if (lastLines.size() > KEPT_LINES) {
            lastLines.remove();
        }
        if (log != null) {
            log.accept(line);
        }
    }
}
