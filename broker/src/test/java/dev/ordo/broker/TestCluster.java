package dev.ordo.broker;

import static java.util.stream.Collectors.joining;

import dev.ordo.client.Ordo;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Brokers in this JVM, on real ports and directories, with journals and segments small enough to wrap. */
public final class TestCluster implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private record Ports(int http, int peer) {}

    private final Path data;
    private final BiConsumer<Integer, BrokerConfig.Builder> settings;
    private final List<String> founders;
    private final Set<Integer> takenPorts = new HashSet<>();
    private final SortedMap<Integer, Ports> ports = new TreeMap<>();
    private final Map<Integer, Consumer<BrokerConfig.Builder>> ownSettings = new HashMap<>();
    private final Map<Integer, Broker> running = new TreeMap<>();

    public TestCluster(Path data, int size) {
        this(data, size, (id, builder) -> {});
    }

    /** @param settings adjusts a broker's settings, by its id, at each of its starts */
    public TestCluster(Path data, int size, BiConsumer<Integer, BrokerConfig.Builder> settings) {
        this.data = data;
        this.settings = settings;
        IntStream.rangeClosed(1, size).forEach(this::move);
        founders = ids().stream().map(this::peerAddress).toList();
        ids().forEach(this::start);
        awaitReady();
    }

    /** Starts a broker with the next id, which joins, and returns that id. It does not wait for the broker to be ready. */
    public int add() {
        int id = ports.lastKey() + 1;
        move(id);
        start(id);
        return id;
    }

    /** Adjusts one broker's settings from its next start on, in the place of what an earlier call did. */
    public void configure(int id, Consumer<BrokerConfig.Builder> adjustment) {
        ownSettings.put(id, adjustment);
    }

    /** Gives a stopped broker new ports. The founders' addresses, which every broker is given, stay as they were. */
    public void move(int id) {
        ports.put(id, new Ports(freePort(), freePort()));
    }

    /** Deletes a stopped broker's data. */
    public void wipe(int id) {
        Disk.deleteTree(directory(id));
    }

    public void start(int id) {
        BrokerConfig.Builder builder = BrokerConfig.builder(directory(id))
                .id(id)
                .listen(HOST + ":" + port(id))
                .peerListen(peerAddress(id))
                .peers(founders)
                .journalBytes(4 << 20)
                .segmentBytes(1 << 20)
                .scrubInterval(Duration.ofSeconds(1));
        settings.accept(id, builder);
        ownSettings.getOrDefault(id, unchanged -> {}).accept(builder);
        running.put(id, Broker.start(builder.build()));
    }

    /** Of all brokers, running or not. */
    public List<Integer> ids() {
        return List.copyOf(ports.keySet());
    }

    public Broker broker(int id) {
        return running.get(id);
    }

    public void stop(int id) {
        Broker broker = running.remove(id);
        broker.close();
        broker.stopped().join();
    }

    /** Leaves a broker to the test, which expects it to stop by itself. */
    public Broker release(int id) {
        return running.remove(id);
    }

    public void awaitReady() {
        running.values().forEach(broker -> broker.ready().join());
    }

    public int port(int id) {
        return ports.get(id).http();
    }

    public String url(int id) {
        return "http://" + HOST + ":" + port(id);
    }

    public String peerAddress(int id) {
        return HOST + ":" + ports.get(id).peer();
    }

    public Path directory(int id) {
        return data.resolve("broker-" + id);
    }

    public Ordo connect() {
        return Ordo.connect(ids().stream().map(this::url).collect(joining(",")));
    }

    public HttpResponse<String> get(int id, String path) {
        return send(id, "GET", path, "");
    }

    /** The body goes as lines of text. */
    public HttpResponse<String> send(int id, String method, String path, String body, String... headerNamesAndValues) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url(id) + path))
                .header("Content-Type", "text/plain")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (headerNamesAndValues.length > 0) {
            request.headers(headerNamesAndValues);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    @Override
    public void close() {
        List.copyOf(running.keySet()).forEach(this::stop);
    }

    private int freePort() {
        while (true) {
            // Below the range from which the system picks ports for outgoing connections.
            int port = ThreadLocalRandom.current().nextInt(20_000, 30_000);
            if (isFree(port) && takenPorts.add(port)) {
                return port;
            }
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
