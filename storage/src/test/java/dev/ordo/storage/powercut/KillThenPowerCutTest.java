package dev.ordo.storage.powercut;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.DataDirectory;
import dev.ordo.storage.file.Forces;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A process is killed just before a force. What its successor then sees and relies on must survive a power cut. */
class KillThenPowerCutTest {
    private Path mountPoint;
    private Path data;
    private Path afterCut;
    private VolatileDisk disk;
    private Forces forces;
    private Path fatalForce;

    @BeforeEach
    void mount(@TempDir Path live, @TempDir Path scratch) throws IOException {
        mountPoint = live.toRealPath();
        data = mountPoint.resolve("data");
        afterCut = scratch.resolve("cut");
        disk = new VolatileDisk(mountPoint);
        forces = new Forces(path -> {
            if (path.equals(fatalForce)) {
                throw new IOException("killed");
            }
            disk.force(path);
        });
    }

    @AfterEach
    void unmount() throws IOException {
        forces.close();
        disk.close();
    }

    @Test
    void aNewDataDirectory() throws IOException {
        killBeforeForcing(mountPoint, () -> DataDirectory.open(data));
        DataDirectory.open(data).close();

        assertThat(cutThePower().resolve("data/identity")).exists();
    }

    @Test
    void aNewReplica() throws IOException {
        try (DataDirectory directory = DataDirectory.open(data)) {
            killBeforeForcing(data.resolve("replicas"), () -> directory.replica("a"));
        }
        try (DataDirectory directory = DataDirectory.open(data)) {
            directory.replica("a");
        }

        assertThat(cutThePower().resolve("data/replicas/a")).exists();
    }

    @Test
    void aDeletedReplica() throws IOException {
        try (DataDirectory directory = DataDirectory.open(data)) {
            directory.replica("a");
            killBeforeForcing(data.resolve("replicas"), () -> directory.deleteReplica("a"));
        }
        DataDirectory.open(data).close();

        assertThat(cutThePower().resolve("data/replicas/a")).doesNotExist();
    }

    @Test
    void aCheckpoint() throws IOException {
        new CheckpointFile(mountPoint).store(new byte[] {1});
        killBeforeForcing(mountPoint, () -> new CheckpointFile(mountPoint).store(new byte[] {2}));
        assertThat(new CheckpointFile(mountPoint).load()).contains(new byte[] {2});

        assertThat(cutThePower().resolve("checkpoint")).hasSameBinaryContentAs(mountPoint.resolve("checkpoint"));
    }

    private void killBeforeForcing(Path path, Runnable operation) {
        fatalForce = path;
        assertThatThrownBy(operation::run).hasMessageContaining("killed");
        fatalForce = null;
    }

    private Path cutThePower() throws IOException {
        disk.forcedOnly().writeTo(afterCut);
        return afterCut;
    }
}
