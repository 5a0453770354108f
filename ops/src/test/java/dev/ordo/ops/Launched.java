package dev.ordo.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program run as a user runs it, with its output kept in files. Closing kills it. */
final class Launched implements AutoCloseable {
    static final Path LAUNCHER = Path.of("bin/ordo").toAbsolutePath();
    static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Test JVMs are many and short-lived: the optimizing compiler would only take their cores. */
    static final String QUICK_JVM = "-XX:TieredStopAtLevel=1";

    private final Process process;
    private final Path out;
    private final Path err;

    Launched(Path directory, List<String> command) throws IOException {
        out = Files.createTempFile(directory, "out", null);
        err = Files.createTempFile(directory, "err", null);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("ORDO_.*|(?i).*_proxy"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("ORDO_JAVA_OPTS", QUICK_JVM);
        process = builder.start();
    }

    static Launched ordo(Path directory, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, LAUNCHER.toString());
        return new Launched(directory, command);
    }

    /** The script finds the launcher in {@code $0}. */
    static Launched shell(Path directory, String script) throws IOException {
        return new Launched(directory, List.of("sh", "-c", script, LAUNCHER.toString()));
    }

    /** Skips the test on a machine with no curl. */
    static void assumeCurl() throws IOException, InterruptedException {
        assumeTrue(new ProcessBuilder("sh", "-c", "command -v curl").start().waitFor() == 0, "curl is not installed");
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    OutputStream input() {
        return process.getOutputStream();
    }

    Launched awaitOutput(String text) {
        await().atMost(PATIENCE).until(() -> !process.isAlive() || out().contains(text));
        assertThat(out()).as(this::err).contains(text);
        return this;
    }

    int exitCode() throws IOException, InterruptedException {
        input().close();
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            close();
            throw new AssertionError("still running, having said: " + err());
        }
        return process.exitValue();
    }

    Launched succeeds() throws IOException, InterruptedException {
        assertThat(exitCode()).as(this::err).isZero();
        return this;
    }

    byte[] outBytes() {
        return read(out);
    }

    String out() {
        return new String(outBytes(), UTF_8);
    }

    String err() {
        return new String(read(err), UTF_8);
    }

    @Override
    public void close() {
        handle().destroyForcibly();
        process.onExit().join();
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
