package dev.ordo.ops.faults.cluster;

import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.History;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** One file for all brokers' output and the faults between, in the order that they came. Thread-safe. */
public final class BrokerLog implements AutoCloseable {
    /** A stack trace counts at any level: a broker words what it expects, and traces only what it does not. */
    private static final Pattern ALARMING = Pattern.compile(
            " ERROR |OutOfMemoryError|Exception in thread|A fatal error|cannot be preloaded|^broker \\d+: [\\w.]+(Exception|Error)\\b");

    private final PrintWriter out;
    private final History history;
    private final Set<String> damagedFiles = ConcurrentHashMap.newKeySet();

    BrokerLog(Path file, History history) throws IOException {
        out = new PrintWriter(Files.newBufferedWriter(file), true);
        this.history = history;
    }

    /** What the harness did, with its time as the brokers and as the history write it. */
    public void note(String event) {
        out.println("harness:  %s %s (at %d)".formatted(Instant.now(), event, history.now()));
    }

    public void expectErrorsAbout(Path damagedFile) {
        damagedFiles.add(damagedFile.toString());
    }

    void printed(String line) {
        out.println(line);
        if (ALARMING.matcher(line).find() && damagedFiles.stream().noneMatch(line::contains)) {
            history.report(Anomaly.Kind.BROKER_ERROR, line);
        }
    }

    @Override
    public void close() {
        out.close();
    }
}
