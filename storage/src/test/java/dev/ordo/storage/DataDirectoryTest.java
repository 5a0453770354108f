package dev.ordo.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataDirectoryTest {
    private static final Membership MEMBER = new Membership(UUID.randomUUID(), 2, 1, " 1=é:7500,crc32c=x ");

    @TempDir
    Path root;

    @Test
    void keepsItsIdentityAndCountsStarts() {
        UUID id;
        try (DataDirectory first = DataDirectory.open(root.resolve("new/data"))) {
            id = first.directoryId();
            assertThat(first.startCount()).isEqualTo(1);
            assertThat(first.membership()).isEmpty();
            first.join(MEMBER);
        }
        try (DataDirectory second = DataDirectory.open(root.resolve("new/data"))) {
            assertThat(second.directoryId()).isEqualTo(id);
            assertThat(second.startCount()).isEqualTo(2);
            assertThat(second.membership()).contains(MEMBER);
        }
    }

    @Test
    void refusesASecondOpenAndStillLocksOutOtherProcesses() throws Exception {
        try (DataDirectory held = DataDirectory.open(root)) {
            assertThatThrownBy(() -> DataDirectory.open(root.resolve("."))).hasMessageContaining("in use");

            Process other = OtherJvm.start(OtherProcess.class, root);
            assertThat(other.getInputStream()).asString(UTF_8).contains("in use");
            assertThat(other.waitFor()).isNotZero();
        }
        assertThat(root.resolve("identity")).content().contains("start-count=1");
    }

    static final class OtherProcess {
        public static void main(String[] args) {
            DataDirectory.open(Path.of(args[0])).close();
        }
    }

    @Test
    void leavesSomeoneElsesDirectoryAlone() throws IOException {
        Files.writeString(root.resolve("thesis.txt"), "mine");
        assertThatThrownBy(() -> DataDirectory.open(root)).hasMessageContaining("not an Ordo data directory");
        assertThatThrownBy(() -> DataDirectory.open(root.resolve("thesis.txt")))
                .hasMessageContaining("not a directory");
        assertThat(Disk.list(root)).containsExactly("thesis.txt");
    }

    @Test
    void takesAFreshFileSystemAndAFirstStartThatCrashed() throws IOException {
        Files.createDirectory(root.resolve("lost+found"));
        Files.createFile(root.resolve("lock"));
        Files.writeString(root.resolve("identity.tmp"), "ordo-for");
        try (DataDirectory directory = DataDirectory.open(root)) {
            assertThat(directory.startCount()).isEqualTo(1);
        }
    }

    @Test
    void refusesANewerFormatAndChangesNothing() throws IOException {
        Files.writeString(root.resolve("identity"), "ordo-format=2\nanything\n");
        assertThatThrownBy(() -> DataDirectory.open(root)).hasMessageContaining("run a newer Ordo");
        assertThat(Disk.list(root)).containsExactly("identity");
    }

    @Test
    void refusesAnEditedIdentity() throws IOException {
        DataDirectory.open(root).close();
        Path identity = root.resolve("identity");
        Files.writeString(identity, Files.readString(identity).replace("start-count=1", "start-count=7"));
        assertThatThrownBy(() -> DataDirectory.open(root)).isInstanceOf(DamagedDataException.class);
    }

    @Test
    void aMemberThatLostItsJournalIsRecognised() {
        try (DataDirectory directory = DataDirectory.open(root)) {
            directory.join(MEMBER);
            Disk.deleteTree(directory.journal());
        }
        try (DataDirectory directory = DataDirectory.open(root)) {
            assertThat(directory.hasLostJournal()).isTrue();
        }
    }

    @Test
    void whatIsSetAsideIsKeptAndTheDirectoryStartsEmptyInTheSameCluster() throws IOException {
        UUID oldId;
        try (DataDirectory directory = DataDirectory.open(root)) {
            oldId = directory.directoryId();
            directory.join(MEMBER);
            Files.writeString(directory.replica("a").resolve("checkpoint"), "x");
            directory.setAside();
        }
        // As if the next start had crashed half way through the move.
        Files.move(root.resolve("journal"), root.resolve("set-aside-pending/journal"));

        try (DataDirectory directory = DataDirectory.open(root)) {
            assertThat(directory.directoryId()).isNotEqualTo(oldId);
            assertThat(directory.membership())
                    .contains(new Membership(MEMBER.clusterId(), MEMBER.brokerId(), 0, MEMBER.founders()));
            assertThat(directory.replicas()).isEmpty();
            assertThat(directory.hasLostJournal()).isFalse();
        }
        assertThat(root.resolve("set-aside-" + oldId + "/replicas/a/checkpoint"))
                .hasContent("x");
    }

    @Test
    void deletesReplicasAndFinishesADeletionThatCrashed() throws IOException {
        try (DataDirectory directory = DataDirectory.open(root)) {
            Files.writeString(directory.replica("a").resolve("checkpoint"), "x");
            directory.replica("b");
            Files.move(directory.replica("c"), root.resolve("replicas/.deleted-c"));
            directory.deleteReplica("a");
            directory.deleteReplica("a");
            assertThat(directory.replicas()).containsExactly("b");
            assertThatThrownBy(() -> directory.deleteReplica("..")).isInstanceOf(IllegalArgumentException.class);
        }
        DataDirectory.open(root).close();
        assertThat(Disk.list(root.resolve("replicas"))).containsExactly("b");
    }
}
