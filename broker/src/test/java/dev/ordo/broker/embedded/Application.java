package dev.ordo.broker.embedded;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** A user's program, from source, in a JVM of its own that has no flags. */
final class Application {
    private Application() {}

    /** Its temporary files go to {@code home}/tmp, and its errors join its output. */
    static Process start(Path home, String statements) throws IOException {
        Path source = Files.writeString(home.resolve("Main.java"), """
                import dev.ordo.broker.embedded.*;
                import dev.ordo.client.*;
                import dev.ordo.protocol.Compression;
                import java.time.*;
                import java.util.*;
                import java.util.concurrent.*;

                public class Main {
                    public static void main(String[] arguments) throws Exception {
                %s
                    }
                }
                """.formatted(statements));
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djava.io.tmpdir=" + Files.createDirectory(home.resolve("tmp")),
                        source.toString())
                .redirectErrorStream(true);
        java.environment().keySet().removeIf(name -> name.contains("JAVA") && name.endsWith("OPTIONS"));
        java.environment()
                .put(
                        "CLASSPATH",
                        ClassPath.ofThisLibrary().entries().stream()
                                .filter(entry -> !entry.contains("jazzer"))
                                .collect(Collectors.joining(File.pathSeparator)));
        return java.start();
    }
}
