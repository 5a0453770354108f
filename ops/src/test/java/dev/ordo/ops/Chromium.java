package dev.ordo.ops;

import static dev.ordo.ops.Launched.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.ops.process.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A headless browser. No name resolves, and no address but loopback, so it can reach nothing beyond its test. */
final class Chromium implements AutoCloseable {
    private final Path profile;
    private final Launched process;

    Chromium(Path home) throws IOException {
        profile = home.resolve("profile");
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("browser", "chromium"),
                "--headless",
                "--user-data-dir=" + profile,
                "--remote-debugging-port=0",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + LocalCluster.HOST,
                "--no-proxy-server",
                "--no-first-run",
                "--disable-back-forward-cache",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-dev-shm-usage",
                "--disable-extensions",
                "--disable-gpu",
                "--disable-quic",
                "--disable-sync",
                "about:blank"));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        process = new Launched(home, command);
    }

    Tab newTab() throws IOException, InterruptedException {
        // It has the port on its first line, and is whole once it has a second.
        Path file = profile.resolve("DevToolsActivePort");
        await().atMost(PATIENCE)
                .until(() -> !process.handle().isAlive()
                        || (Files.exists(file) && Files.readAllLines(file).size() > 1));
        assertThat(file).as(process::err).exists();
        return new Tab(new DevTools(Integer.parseInt(Files.readAllLines(file).get(0))));
    }

    /** Its helpers would otherwise still write to the profile while that is deleted. */
    @Override
    public void close() {
        List<ProcessHandle> helpers = process.handle().descendants().toList();
        process.close();
        helpers.forEach(ProcessHandle::destroyForcibly);
    }
}
