package dev.ordo.broker.embedded;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The jars and directories from which another JVM can load what this one has. */
record ClassPath(List<String> entries) {
    /** Build tools that run code in their own JVM give it a class loader, and leave {@code java.class.path} alone. */
    static ClassPath ofThisLibrary() {
        List<String> entries = new ArrayList<>();
        for (ClassLoader loader = ClassPath.class.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader instanceof URLClassLoader listed) {
                Stream.of(listed.getURLs()).flatMap(ClassPath::file).forEach(entries::add);
            }
        }
        Stream.of("java.class.path", "jdk.module.path")
                .flatMap(property -> Pattern.compile(Pattern.quote(File.pathSeparator))
                        .splitAsStream(System.getProperty(property, "")))
                .filter(entry -> !entry.isEmpty())
                .forEach(entries::add);
        return new ClassPath(entries);
    }

    /** A class path can be longer than a command line may be. Returns the file. */
    Path writeArgumentFile(Path file) throws IOException {
        String escaped = String.join(File.pathSeparator, entries)
                .replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("\n", "\\n");
        // The launcher reads it in the system's encoding, whatever Java's default is.
        Charset system = Charset.forName(System.getProperty("native.encoding"));
        return Files.write(file, ("-cp \"" + escaped + "\"\n").getBytes(system));
    }

    private static Stream<String> file(URL url) {
        if (!url.getProtocol().equals("file")) {
            return Stream.empty();
        }
        try {
            return Stream.of(Path.of(url.toURI()).toString());
        } catch (URISyntaxException notEscaped) {
            return Stream.of(url.getPath());
        }
    }
}
