package dev.ordo.storage;

import java.io.IOException;
import java.nio.file.Path;

/** Runs a test's main class in a process of its own, with both output streams merged. */
public final class OtherJvm {
    private OtherJvm() {}

    public static Process start(Class<?> main, Path argument) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), main.getName(), argument.toString())
                .redirectErrorStream(true)
                .start();
    }
}
