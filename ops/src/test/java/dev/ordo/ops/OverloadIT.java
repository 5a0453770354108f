package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.client.ClientOptions;
import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Producer;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.protocol.Frame;
import dev.ordo.protocol.FrameCodec;
import dev.ordo.protocol.FrameSocket;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Brokers with their default heap are offered several times that much, by clients that also misbehave. */
@Timeout(240)
class OverloadIT {
    private static final int SHARDS = 12;
    private static final int LINES = 12_000;
    private static final int LARGE_RECORDS = 24;
    private static final ClientOptions PATIENT = ClientOptions.defaults().withDeadline(Duration.ofMinutes(3));

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<AutoCloseable> clients = new CopyOnWriteArrayList<>();
    private final List<String> log = new CopyOnWriteArrayList<>();

    @AfterEach
    void stopClients() throws Exception {
        threads.shutdownNow();
        for (AutoCloseable client : clients) {
            client.close();
        }
    }

    @Test
    void noBrokerRunsOutOfMemoryAndAModestClientIsStillServed(@TempDir Path home) throws Exception {
        Layout layout = Layout.onFreePorts(home, 3);
        try (LocalCluster cluster = new LocalCluster(layout, List.of(Launched.QUICK_JVM), log::add)) {
            cluster.start();
            Ordo ordo = connect(layout);
            Topic posted = ordo.createTopic("posted", TopicSpec.global());
            Topic streamed = ordo.createTopic("streamed", TopicSpec.sharded(SHARDS));
            Topic modest = ordo.createTopic("modest", TopicSpec.global());
            byte[] body = ("x".repeat(999) + "\n").repeat(LINES).getBytes(US_ASCII);
            List<Integer> statuses = new CopyOnWriteArrayList<>(List.of(post(layout.url(1), body)));

            for (int i = 0; i < 60; i++) {
                String broker = layout.address(i % 3 + 1);
                stall(broker, "GET /v1/topics/posted/records?limit=100000&max_bytes=16MiB", "\r\n");
                stall(
                        broker,
                        "POST /v1/topics/posted/records",
                        "Content-Type: text/plain\r\nContent-Length: 16000000\r\n\r\nx");
            }
            for (int i = 0; i < 3; i++) {
                clients.add(0, connect(layout).topic("streamed").read(From.earliest()));
            }
            layout.ids()
                    .forEach(id -> fetchWithoutReading(
                            layout.address(id), new LogId(posted.describe().id(), 0)));
            List<CompletableFuture<?>> flood = new ArrayList<>();
            for (int i = 0; i < 36; i++) {
                String url = layout.url(i % 3 + 1);
                flood.add(CompletableFuture.runAsync(() -> statuses.add(post(url, body)), threads));
            }
            for (int i = 0; i < 6; i++) {
                flood.add(CompletableFuture.runAsync(() -> sendLargeRecords(connect(layout)), threads));
            }
            CompletableFuture<Void> flooded = CompletableFuture.allOf(flood.toArray(CompletableFuture<?>[]::new));
            long small = 0;
            do {
                assertThat(modest.append(List.of(Event.of("small"))).get(0).offset())
                        .isEqualTo(small++);
            } while (!flooded.isDone());

            assertThat(cluster.processes())
                    .as("brokers, which said %s", log)
                    .hasSize(3)
                    .allMatch(ProcessHandle::isAlive);
            flooded.join();
            assertThat(statuses).isSubsetOf(200, 429, 503, 504, 0);
            long accepted = statuses.stream().filter(status -> status == 200).count();
            long refused = statuses.stream().filter(status -> status == 429).count();
            assertThat(posted.tail().nextOffset()).isBetween(accepted * LINES, (statuses.size() - refused) * LINES);
            assertThat(IntStream.range(0, SHARDS)
                            .mapToLong(shard -> streamed.shard(shard).tail().nextOffset())
                            .sum())
                    .isEqualTo(6 * LARGE_RECORDS);
            assertThat(log).noneMatch(line -> line.contains("ERROR") || line.contains("OutOf"));
        }
    }

    private Ordo connect(Layout layout) {
        Ordo ordo = Ordo.connect(layout.urls(), PATIENT);
        clients.add(ordo);
        return ordo;
    }

    private static void sendLargeRecords(Ordo ordo) {
        byte[] value = new byte[3 << 20];
        try (Producer producer = ordo.topic("streamed").producer()) {
            for (int i = 0; i < LARGE_RECORDS; i++) {
                producer.send(Event.of(new byte[] {(byte) i}, value));
            }
        }
    }

    /** The status, or 0 if the broker hung up on a body that it had refused. */
    private int post(String url, byte[] body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + "/v1/topics/posted/records"))
                .header("Content-Type", "text/plain")
                .POST(HttpRequest.BodyPublishers.fromPublisher(
                        HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)), body.length))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                .handle((response, failure) -> failure == null ? response.statusCode() : 0)
                .join();
    }

    /** Through a follower, each of these makes the leader read the first append, for a link that cannot keep up. */
    private void fetchWithoutReading(String address, LogId log) {
        ByteBuf frames = Unpooled.buffer();
        for (int id = 1; id <= 150; id++) {
            FrameCodec.write(new Frame(id, new Message.Fetch(log, 0, 1 << 20, 0, false)), frames);
        }
        WebSocket.Listener neverReads = new WebSocket.Listener() {
            @Override
            public void onOpen(WebSocket socket) {}
        };
        WebSocket socket = http.newWebSocketBuilder()
                .buildAsync(URI.create("ws://" + address + FrameSocket.PATH), neverReads)
                .join();
        clients.add(socket::abort);
        socket.sendBinary(frames.nioBuffer(), true).join();
    }

    /** Sends the start of an exchange, and then neither reads nor writes. */
    private void stall(String address, String request, String rest) throws IOException {
        URI broker = URI.create("http://" + address);
        Socket socket = new Socket(broker.getHost(), broker.getPort());
        clients.add(socket);
        socket.getOutputStream()
                .write("%s HTTP/1.1\r\nHost: %s\r\n%s"
                        .formatted(request, address, rest)
                        .getBytes(US_ASCII));
    }
}
