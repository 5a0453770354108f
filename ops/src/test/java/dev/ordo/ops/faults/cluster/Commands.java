package dev.ordo.ops.faults.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** Runs the system's tools. An interrupt does not cut one short, since they also clean up after an interrupt. */
public final class Commands {
    private Commands() {}

    /** Returns what the command printed, and throws with that if it failed. */
    public static String run(Object... words) {
        List<String> command = Stream.of(words).map(String::valueOf).toList();
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(String.join(" ", command) + " failed: " + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
