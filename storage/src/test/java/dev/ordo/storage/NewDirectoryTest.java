package dev.ordo.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Forces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NewDirectoryTest {
    private static final Membership MEMBER = new Membership(UUID.randomUUID(), 1, 1, "");

    @TempDir
    Path home;

    @Test
    void aCrashLeavesAllOfItOrNothingThatPassesForDataAndTheNextAttemptStartsOver() throws IOException {
        Path target = Files.createDirectory(home.resolve("target"));
        List<Path> crashes = new ArrayList<>();
        try (Forces snapshots =
                new Forces(path -> crashes.add(Bytes.snapshot(target, home.resolve("crash-" + crashes.size()))))) {
            make(target);
        }

        assertIsWhole(crashes.remove(crashes.size() - 1));
        assertThat(crashes).anyMatch(crash -> Files.exists(crash.resolve("identity")));
        try (Forces skipped = new Forces(path -> {})) {
            for (Path crash : crashes) {
                assertThatThrownBy(() -> DataDirectory.open(crash)).hasMessageContaining("has not finished");
                assertThatThrownBy(() -> StoppedDirectory.open(crash)).hasMessageContaining("has not finished");
                make(crash);
                assertIsWhole(crash);
            }
        }
    }

    @Test
    void onlyItsOwnerCanReadIt() throws IOException {
        Path target = home.resolve("with/new/parents");
        make(target);

        try (Stream<Path> tree = Files.walk(target)) {
            for (Path path : tree.skip(1).toList()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                        .endsWith("------");
            }
        }
    }

    @Test
    void nothingIsOverwrittenAndNoSourceIsWrittenTo() throws IOException {
        Path whole = home.resolve("whole");
        make(whole);
        assertThatThrownBy(() -> make(whole)).hasMessageContaining("is not empty");
        assertThatThrownBy(() -> make(whole.resolve("identity"))).hasMessageContaining("is not a directory");

        Path link = Files.createSymbolicLink(home.resolve("link"), whole);
        try (StoppedDirectory source = StoppedDirectory.open(whole)) {
            assertThatThrownBy(() -> NewDirectory.at(link.resolve("inside"), List.of(source)))
                    .hasMessageContaining("overlaps");
        }
        assertIsWhole(whole);

        Path mixed =
                Files.createDirectories(home.resolve("mixed/ordo-unfinished")).getParent();
        Files.writeString(mixed.resolve("notes.txt"), "mine");
        assertThatThrownBy(() -> make(mixed)).hasMessageContaining("is not empty");
        assertThat(mixed.resolve("notes.txt")).hasContent("mine");
    }

    @Test
    void aSecondAttemptIsRefusedWhileTheFirstRuns() throws IOException {
        Path mountPoint =
                Files.createDirectories(home.resolve("disk/lost+found")).getParent();
        try (NewDirectory first = NewDirectory.at(mountPoint, List.of())) {
            assertThatThrownBy(() -> make(mountPoint)).hasMessageContaining("Another command");
            assertThat(first.replica("a-r1").getParent()).isDirectory();
        }
        assertThat(Disk.list(mountPoint)).containsExactly("lost+found");
    }

    private static void make(Path path) {
        try (NewDirectory made = NewDirectory.at(path, List.of())) {
            Disk.createDirectories(made.journal());
            Disk.createDirectories(made.scratch());
            Disk.createDirectories(made.replica("a-r1"));
            new CheckpointFile(made.replica("a-r1")).store(new byte[] {7});
            made.finishAs(MEMBER);
        }
    }

    private static void assertIsWhole(Path path) {
        assertThat(Disk.list(path)).containsExactly("identity", "journal", "replicas");
        try (StoppedDirectory made = StoppedDirectory.open(path)) {
            assertThat(made.membership()).contains(MEMBER);
            assertThat(new CheckpointFile(made.replicas().get(0)).load()).contains(new byte[] {7});
        }
    }
}
