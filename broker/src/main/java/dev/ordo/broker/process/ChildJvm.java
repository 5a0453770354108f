package dev.ordo.broker.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ordo.broker.StartupException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** A Java process that says when it is ready and never outlives this one; its main method calls {@link Parent}. */
public final class ChildJvm {
    private static final String LOG_VARIABLE = "ORDO_LOG";
    private static final Duration START_PATIENCE = Duration.ofMinutes(2);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(20);

    private final String name;
    private final Process process;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final CompletableFuture<String> ended = new CompletableFuture<>();

    /** Runs this JVM's {@code java} with the arguments, and hands each line of its output to {@code log}. */
    public ChildJvm(String name, List<String> arguments, Consumer<String> log) {
        this(name, arguments, Map.of(), log);
    }

    /** The same, with further environment variables. */
    public ChildJvm(String name, List<String> arguments, Map<String, String> variables, Consumer<String> log) {
        List<String> command = new ArrayList<>(arguments);
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // Variables meant for some other broker must not become this one's settings.
        builder.environment().keySet().removeIf(key -> key.startsWith("ORDO_") && !key.equals(LOG_VARIABLE));
        builder.environment().putAll(variables);
        this.name = name;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new StartupException("cannot start " + name + ": " + e.getMessage(), e);
        }
        Thread reader = new Thread(() -> follow(log), "output of " + name);
        reader.setDaemon(true);
        reader.start();
    }

    /** Fails as soon as one of them ends, since the others would wait for it for ever. */
    public static void awaitReady(Collection<ChildJvm> children) throws InterruptedException {
        CompletableFuture<Void> all = CompletableFuture.allOf(
                children.stream().map(child -> child.ready).toArray(CompletableFuture<?>[]::new));
        children.forEach(child -> child.ended.thenAccept(why -> all.completeExceptionally(new StartupException(why))));
        try {
            all.get(START_PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new StartupException(
                    String.valueOf(requireNonNull(e.getCause()).getMessage()), e);
        } catch (TimeoutException e) {
            throw new StartupException("the brokers were not ready within %d s: set %s=debug to see what they wait for"
                    .formatted(START_PATIENCE.toSeconds(), LOG_VARIABLE));
        }
    }

    /** Signals all before it waits for any, so that none lives to see the others go. */
    public static void killAll(Collection<ChildJvm> children) {
        children.forEach(child -> child.handle().destroyForcibly());
        children.forEach(ChildJvm::kill);
    }

    /** SIGSTOP or SIGCONT, to all at once. Java has no call for either. */
    public static void setPaused(Collection<ChildJvm> children, boolean paused) {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "kill -s \"$@\"", "sh", paused ? "STOP" : "CONT"));
        children.forEach(child -> command.add(Long.toString(child.process.pid())));
        try {
            // It fails only for a child that has ended, which ended() reports.
            new ProcessBuilder(command).start().onExit().join();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot signal the brokers", e);
        }
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Completes once the process has said that it is ready, which it may never do. */
    public CompletableFuture<Void> ready() {
        return ready;
    }

    /** Completes with one line on how the process ended. */
    public CompletableFuture<String> ended() {
        return ended;
    }

    /** SIGKILL. Returns once the process is gone, even on an interrupted thread. */
    public void kill() {
        handle().destroyForcibly();
        process.onExit().join();
    }

    /** SIGTERM, and SIGKILL if that is not enough. */
    public CompletableFuture<Process> stop() {
        // Process.destroy would also close the child's input, which tells it to halt.
        handle().destroy();
        CompletableFuture.delayedExecutor(STOP_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .execute(process::destroyForcibly);
        return process.onExit();
    }

    private void follow(Consumer<String> log) {
        String error = null;
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.equals(Parent.READY)) {
                    ready.complete(null);
                } else if (line.startsWith(Parent.ERROR_PREFIX)) {
                    error = line.substring(Parent.ERROR_PREFIX.length());
                } else {
                    log.accept(name + ": " + line);
                }
            }
        } catch (IOException e) {
            // The pipe was closed under the reader because the process ended; its exit code says how.
        }
        int exitCode = process.onExit().join().exitValue();
        ended.complete(error != null ? name + ": " + error : name + " ended with exit code " + exitCode);
    }
}
