package dev.ordo.ops.faults.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("power-cuts")
class LoopDiskIT {
    @TempDir
    Path folder;

    @Test
    void aPowerCutKeepsWhatWasForcedAndDropsTheRest() throws IOException {
        Path root = folder.resolve("disk");
        try (LoopDisk disk = new LoopDisk(root)) {
            Path file = Files.writeString(root.resolve("file"), "forced");
            Disk.force(file);
            Disk.forceDirectory(root);
            Files.writeString(file, ", and not", StandardOpenOption.APPEND);

            disk.cutPower();
            disk.restorePower();

            assertThat(file).hasContent("forced");
        }
    }

    @Test
    void noOtherFileSystemIsEverShutDown() throws IOException {
        Path other = folder.resolve("other");
        try (LoopDisk disk = new LoopDisk(folder.resolve("disk"));
                LoopDisk bystander = new LoopDisk(other)) {
            assertThatThrownBy(() -> disk.shutDownThrough(other)).hasMessageContaining("is not on the loop device");

            assertThat(Files.writeString(other.resolve("file"), "alive")).hasContent("alive");
        }
    }
}
