package dev.ordo.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file system of the test's own, which it can fill as another program would. Skips the test if none can be mounted. */
final class SmallDisk implements AutoCloseable {
    private final Path root;

    SmallDisk(Path emptyFolder, int mebibytes) throws IOException {
        assumeTrue("root".equals(System.getProperty("user.name")), "only root can mount a file system to fill");
        root = emptyFolder.toRealPath();
        String complaint = run("mount", "-t", "tmpfs", "-o", "size=" + mebibytes + "m", "ordo-test", root.toString());
        assumeTrue(complaint.isEmpty(), "cannot mount a file system to fill: " + complaint);
    }

    Path data() {
        return root.resolve("data");
    }

    /** Takes all that is free. */
    void fill() throws IOException {
        assertThat(Files.getFileStore(root).name()).isEqualTo("ordo-test");
        try (FileOutputStream filler =
                new FileOutputStream(root.resolve("filler").toFile(), true)) {
            byte[] block = new byte[1 << 20];
            while (true) {
                filler.write(block);
            }
        } catch (IOException full) {
            assertThat(full).hasMessageContaining("No space");
        }
    }

    void free() throws IOException {
        Files.delete(root.resolve("filler"));
    }

    @Override
    public void close() throws IOException {
        // Lazily, because Chronicle unmaps its files in the background.
        assertThat(run("umount", "--lazy", root.toString())).isEmpty();
    }

    private static String run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return process.onExit().join().exitValue() == 0 ? "" : "failed: " + output;
    }
}
