package dev.ordo.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.file.ChecksummedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class CheckpointFileTest {
    @TempDir
    Path replica;

    @Test
    void loadsWhatWasStoredLastEvenIfTheNextStoreCrashed() throws IOException {
        CheckpointFile file = new CheckpointFile(replica);
        assertThat(file.load()).isEmpty();
        file.store(new byte[] {1, 2, 3});
        file.store(new byte[] {4});
        Files.writeString(replica.resolve("checkpoint.tmp"), "half");
        assertThat(new CheckpointFile(replica).load().orElseThrow()).containsExactly(4);
    }

    @Test
    void noticesDamageToAnyByte() throws IOException {
        CheckpointFile file = new CheckpointFile(replica);
        Path path = replica.resolve("checkpoint");
        file.store(new byte[] {1, 2, 3});
        for (int position = 0; position < Files.size(path); position++) {
            Bytes.flipBit(path, position);
            assertThatThrownBy(file::load).isInstanceOf(DamagedDataException.class);
            Bytes.flipBit(path, position);
        }
        Files.write(path, new byte[0]);
        assertThatThrownBy(file::load).isInstanceOf(DamagedDataException.class);
    }

    @Test
    void aNewerVersionIsNotMistakenForDamage() {
        new ChecksummedFile(replica.resolve("checkpoint"), "OCKP", 2).store(new byte[1]);
        assertThatThrownBy(new CheckpointFile(replica)::load)
                .isExactlyInstanceOf(StorageException.class)
                .hasMessageContaining("run a newer Ordo");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFileThatOpensButCannotBeReadIsDamaged(@TempDir Path folder) throws IOException {
        // Nothing is mapped at address 0, so reading this process's memory from there fails as a bad sector does.
        Files.createSymbolicLink(folder.resolve("checkpoint"), Path.of("/proc/self/mem"));

        assertThatThrownBy(new CheckpointFile(folder)::load).isInstanceOf(DamagedDataException.class);
    }
}
