package dev.ordo.ops.process;

import dev.ordo.broker.process.ChildJvm;
import dev.ordo.broker.process.FreePorts;
import dev.ordo.ops.terminal.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Brokers on loopback, each an {@code ordo server} process with the JVM flags that the launcher would give it. */
public final class LocalCluster implements AutoCloseable {
    public static final String HOST = FreePorts.HOST;
    public static final int PEER_PORT_DISTANCE = FreePorts.PEER_PORT_DISTANCE;

    /**
     * Where the brokers are. They are numbered from 1, and listen on consecutive ports.
     *
     * @param founders how many of them, from the first, form the cluster; the others join it
     */
    public record Layout(Path data, int brokers, int firstPort, int founders, String scheme) {
        public Layout(Path data, int brokers, int firstPort) {
            this(data, brokers, firstPort, brokers, "http");
        }

        public static Layout onFreePorts(Path data, int brokers) {
            return new Layout(data, brokers, FreePorts.first(brokers));
        }

        public Layout foundedBy(int count) {
            return new Layout(data, brokers, firstPort, count, scheme);
        }

        /** For brokers that are given a certificate. */
        public Layout overTls() {
            return new Layout(data, brokers, firstPort, founders, "https");
        }

        public List<Integer> founderIds() {
            return ids().subList(0, founders);
        }

        public List<Integer> ids() {
            return IntStream.rangeClosed(1, brokers).boxed().toList();
        }

        public Path directory(int id) {
            return data.resolve("broker-" + id);
        }

        public String address(int id) {
            return HOST + ":" + (firstPort + id - 1);
        }

        public String peerAddress(int id) {
            return HOST + ":" + (firstPort + id - 1 + PEER_PORT_DISTANCE);
        }

        public String url(int id) {
            return scheme + "://" + address(id);
        }

        /** Every broker's URL, as {@code --url} takes them. */
        public String urls() {
            return ids().stream().map(this::url).collect(Collectors.joining(","));
        }
    }

    private final Layout layout;
    private final List<String> jvmFlags;
    private final Consumer<String> log;
    private final Map<Integer, List<String>> furtherSettings = new TreeMap<>();
    private final Map<Integer, ChildJvm> running = new TreeMap<>();

    /** Starts nothing yet. The flags come last, so they override all others. */
    public LocalCluster(Layout layout, List<String> jvmFlags, Consumer<String> log) {
        this.layout = layout;
        this.jvmFlags = jvmFlags;
        this.log = log;
    }

    /** Gives every broker that starts from now on one more flag of {@code ordo server}. */
    public void addSetting(String flag) {
        layout.ids().forEach(id -> addSetting(id, flag));
    }

    /** The same for one broker. It replaces an earlier value of that flag. */
    public void addSetting(int id, String flag) {
        furtherSettings.computeIfAbsent(id, none -> new ArrayList<>()).add(flag);
    }

    public Layout layout() {
        return layout;
    }

    /** Starts every broker that is not running, on whatever data it has, and waits until all are ready. */
    public void start() throws InterruptedException {
        start(layout.ids());
    }

    /** The same for some of them, such as the founders, or one that joins later. */
    public void start(List<Integer> ids) throws InterruptedException {
        running.values().removeIf(broker -> !broker.handle().isAlive());
        ChildJvm.awaitReady(ids.stream()
                .map(id -> running.computeIfAbsent(id, this::launch))
                .toList());
    }

    /** Lets one broker shut down cleanly, starts it again, and waits until it is ready. */
    public void restart(int id) throws InterruptedException {
        broker(id).stop().join();
        start(List.of(id));
    }

    public ChildJvm broker(int id) {
        return Objects.requireNonNull(running.get(id), "not started");
    }

    public List<ProcessHandle> processes() {
        return running.values().stream().map(ChildJvm::handle).toList();
    }

    public void killAll() {
        ChildJvm.killAll(running.values());
    }

    /** Lets the brokers shut down cleanly. */
    @Override
    public void close() {
        running.values().stream().map(ChildJvm::stop).toList().forEach(CompletableFuture::join);
    }

    private ChildJvm launch(int id) {
        List<String> settings = new ArrayList<>(List.of(
                "--id=" + id,
                "--data=" + layout.directory(id),
                "--listen=" + layout.address(id),
                "--peer-listen=" + layout.peerAddress(id),
                "--peers="
                        + layout.founderIds().stream().map(layout::peerAddress).collect(Collectors.joining(","))));
        settings.addAll(furtherSettings.getOrDefault(id, List.of()));
        Map<String, String> lastByName = new LinkedHashMap<>();
        settings.forEach(flag -> lastByName.put(flag.split("=", 2)[0], flag));
        return new ChildJvm("broker " + id, serverArguments(jvmFlags, List.copyOf(lastByName.values())), log);
    }

    /** What makes a {@link ChildJvm} a broker with these settings. */
    public static List<String> serverArguments(List<String> jvmFlags, List<String> settings) {
        List<String> arguments = new ArrayList<>();
        arguments.add("@" + installed("ordo.conf").resolve("jvm.options"));
        arguments.add("@" + installed("ordo.conf").resolve("broker.options"));
        String userFlags = System.getenv("ORDO_JAVA_OPTS");
        if (userFlags != null && !userFlags.isBlank()) {
            arguments.addAll(List.of(userFlags.strip().split("\\s+")));
        }
        arguments.addAll(jvmFlags);
        arguments.addAll(
                List.of("-jar", installed("ordo.lib").resolve("ordo.jar").toString(), "server", "--child"));
        arguments.addAll(settings);
        return arguments;
    }

    private static Path installed(String property) {
        String folder = System.getProperty(property);
        if (folder == null) {
            throw new Failure("-D" + property + " is not set: start this command through the ordo launcher");
        }
        return Path.of(folder);
    }
}
