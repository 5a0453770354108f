package dev.ordo.ops;

import static dev.ordo.ops.Launched.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.protocol.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Chromium's remote control, for one new tab. */
final class DevTools {
    private final Map<Integer, CompletableFuture<JsonNode>> answers = new ConcurrentHashMap<>();
    private final List<JsonNode> events = new CopyOnWriteArrayList<>();
    private final WebSocket socket;
    private int lastId;

    DevTools(int port) throws IOException, InterruptedException {
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        HttpRequest newTab = HttpRequest.newBuilder(
                        URI.create("http://%s:%d/json/new".formatted(LocalCluster.HOST, port)))
                .PUT(HttpRequest.BodyPublishers.noBody())
                .build();
        JsonNode tab =
                Json.readResponse(http.send(newTab, BodyHandlers.ofByteArray()).body(), JsonNode.class);
        socket = http.newWebSocketBuilder()
                .buildAsync(URI.create(tab.get("webSocketDebuggerUrl").asText()), new Receiver())
                .join();
    }

    synchronized JsonNode call(String method, Map<String, ?> parameters) {
        CompletableFuture<JsonNode> pending = new CompletableFuture<>();
        answers.put(++lastId, pending);
        byte[] request = Json.write(Map.of("id", lastId, "method", method, "params", parameters));
        socket.sendText(new String(request, UTF_8), true).join();
        JsonNode answer =
                pending.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        if (answer.has("error") || answer.get("result").has("exceptionDetails")) {
            throw new AssertionError("%s %s failed: %s".formatted(method, parameters, answer));
        }
        return answer.get("result");
    }

    /** The parameters of each such event so far. */
    List<JsonNode> events(String method) {
        return events.stream()
                .filter(event -> event.get("method").asText().equals(method))
                .map(event -> event.get("params"))
                .toList();
    }

    private final class Receiver implements WebSocket.Listener {
        private final StringBuilder text = new StringBuilder();

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
            text.append(part);
            if (last) {
                JsonNode message = Json.readResponse(text.toString().getBytes(UTF_8), JsonNode.class);
                text.setLength(0);
                if (message.has("id")) {
                    answers.remove(message.get("id").asInt()).complete(message);
                } else {
                    events.add(message);
                }
            }
            return WebSocket.Listener.super.onText(from, part, last);
        }
    }
}
