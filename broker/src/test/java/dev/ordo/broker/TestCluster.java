package dev.ordo.broker;

import static java.util.stream.Collectors.joining;

import dev.ordo.client.Ordo;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Brokers in this JVM, on real ports and directories, with journals and segments small enough to wrap. */
public final class TestCluster implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Path data;
    private final int size;
    private final List<String> addresses = new ArrayList<>();
    private final Map<Integer, Broker> running = new TreeMap<>();

    public TestCluster(Path data, int size) {
        this.data = data;
        this.size = size;
        while (addresses.size() < 2 * size) {
            // Below the range from which the system picks ports for outgoing connections.
            int port = ThreadLocalRandom.current().nextInt(20_000, 30_000);
            if (isFree(port) && !addresses.contains("127.0.0.1:" + port)) {
                addresses.add("127.0.0.1:" + port);
            }
        }
        IntStream.rangeClosed(1, size).forEach(this::start);
        awaitReady();
    }

    public void start(int id) {
        running.put(
                id,
                Broker.start(BrokerConfig.builder(directory(id))
                        .id(id)
                        .listen(addresses.get(id - 1))
                        .peerListen(addresses.get(size + id - 1))
                        .peers(addresses.subList(size, 2 * size))
                        .journalBytes(4 << 20)
                        .segmentBytes(1 << 20)
                        .scrubInterval(Duration.ofSeconds(1))
                        .build()));
    }

    public void stop(int id) {
        Broker broker = running.remove(id);
        broker.close();
        broker.stopped().join();
    }

    /** Leaves a broker to the test, which expects it to stop by itself. */
    Broker release(int id) {
        return running.remove(id);
    }

    public void awaitReady() {
        running.values().forEach(broker -> broker.ready().join());
    }

    public int port(int id) {
        return URI.create("http://" + addresses.get(id - 1)).getPort();
    }

    Path directory(int id) {
        return data.resolve("broker-" + id);
    }

    public Ordo connect() {
        return Ordo.connect(
                addresses.subList(0, size).stream().map(a -> "http://" + a).collect(joining(",")));
    }

    HttpResponse<String> get(int id, String path) {
        return send(id, "GET", path, "");
    }

    /** The body goes as lines of text. */
    HttpResponse<String> send(int id, String method, String path, String body, String... headerNamesAndValues) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://" + addresses.get(id - 1) + path))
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

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
