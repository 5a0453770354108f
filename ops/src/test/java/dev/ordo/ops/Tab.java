package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** A browser's tab, as its user works it. Elements are named by CSS selectors, and are waited for. */
final class Tab implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(45);
    private static final Map<String, Integer> KEY_CODES = Map.of("Tab", 9, "Enter", 13, "Escape", 27, "ArrowDown", 40);

    private final DevTools tools;

    Tab(DevTools tools) {
        this.tools = tools;
        tools.call("Runtime.enable", Map.of());
        tools.call("Log.enable", Map.of());
        tools.call("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
        resize(1200, 860);
    }

    /** Loads the page afresh, even if only the address's fragment differs. */
    void open(String url) {
        tools.call("Page.navigate", Map.of("url", "about:blank"));
        tools.call("Page.navigate", Map.of("url", url));
        eventually(() -> assertThat(
                        run("`${location.protocol} ${document.readyState}`").asText())
                .matches("https?: complete"));
    }

    /** The value of a JavaScript expression, or of the promise that it gives. */
    JsonNode run(String script) {
        return tools.call("Runtime.evaluate", Map.of("expression", script, "awaitPromise", true, "returnByValue", true))
                .at("/result/value");
    }

    /** The text of each such element, as it is now. */
    List<String> texts(String selector) {
        return run("[...document.querySelectorAll(%s)].map(each => each.textContent)".formatted(quoted(selector)))
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    void shows(String selector, String... texts) {
        eventually(() -> assertThat(texts(selector)).containsExactly(texts));
    }

    void says(String selector, String words) {
        eventually(() -> assertThat(texts(selector)).anyMatch(text -> text.contains(words), words));
    }

    void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread()
                .untilAsserted(() -> {
                    try {
                        assertion.run();
                    } catch (AssertionError e) {
                        throw new AssertionError(e.getMessage() + "\nThe page: " + texts("main") + faults(), e);
                    }
                });
    }

    void click(String selector) {
        with(selector, "element.click()");
    }

    void choose(String selector, String value) {
        with(selector, "element.value = %s; element.dispatchEvent(new Event('change'))".formatted(quoted(value)));
    }

    /** Types over what the field holds. */
    void type(String selector, String text) {
        with(selector, "element.focus(); element.select()");
        type(text);
    }

    void type(String text) {
        tools.call("Input.insertText", Map.of("text", text));
    }

    void press(String... keys) {
        for (String key : keys) {
            String text = key.equals("Enter") ? "\r" : "";
            for (String type : List.of("keyDown", "keyUp")) {
                tools.call(
                        "Input.dispatchKeyEvent",
                        Map.of("type", type, "key", key, "windowsVirtualKeyCode", KEY_CODES.get(key), "text", text));
            }
        }
    }

    void resize(int width, int height) {
        tools.call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Saves a picture in {@code target/screenshots}. */
    void photograph(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target/screenshots"));
        JsonNode picture = tools.call("Page.captureScreenshot", Map.of());
        Files.write(folder.resolve(name + ".png"), picture.get("data").binaryValue());
    }

    /** What the page holds after a garbage collection, in bytes. */
    long heapBytes() {
        tools.call("HeapProfiler.collectGarbage", Map.of());
        return tools.call("Runtime.getHeapUsage", Map.of()).get("usedSize").asLong();
    }

    /** Uncaught exceptions, and whatever the content security policy had to stop. */
    List<JsonNode> faults() {
        Stream<JsonNode> violations = tools.events("Log.entryAdded").stream()
                .filter(event -> event.at("/entry/source").asText().matches("security|javascript"))
                .filter(event -> event.at("/entry/level").asText().equals("error"));
        return Stream.concat(tools.events("Runtime.exceptionThrown").stream(), violations)
                .toList();
    }

    /** The browser need not answer before the tab has gone, so it is only emptied. That ends its requests. */
    @Override
    public void close() {
        tools.call("Page.navigate", Map.of("url", "about:blank"));
        assertThat(faults()).isEmpty();
    }

    private void with(String selector, String statements) {
        eventually(() ->
                run("{ const element = document.querySelector(%s); %s }".formatted(quoted(selector), statements)));
    }

    private static String quoted(String text) {
        return new String(Json.write(text), UTF_8);
    }
}
