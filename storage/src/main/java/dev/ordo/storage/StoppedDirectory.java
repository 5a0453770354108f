package dev.ordo.storage;

import static java.nio.file.StandardOpenOption.READ;

import dev.ordo.storage.file.ChecksummedFile;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.journal.JournalCopy;
import dev.ordo.storage.journal.JournalInspection;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A data directory, or a backup of one, that is only looked at. Nothing in it is changed, and no broker can start on it
 * until this is closed.
 */
public final class StoppedDirectory implements AutoCloseable {
    private final Path root;

    /** Null if there is no lock file, as in a backup, or if a broker may go on running. */
    private final @Nullable AsynchronousFileChannel lock;

    private StoppedDirectory(Path root, @Nullable AsynchronousFileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Throws a {@link StorageException} if it is not a data directory, or a broker is running on it. */
    public static StoppedDirectory open(Path root) {
        requireData(root);
        Path lockFile = root.resolve("lock");
        if (Files.notExists(lockFile)) {
            return new StoppedDirectory(root, null);
        }
        AsynchronousFileChannel lock = Disk.call(lockFile, () -> Disk.open(lockFile, READ));
        if (!Disk.call(lockFile, () -> share(lock))) {
            Disk.run(lockFile, lock::close);
            throw new StorageException(root + " is in use by a running broker: stop it first");
        }
        return new StoppedDirectory(root, lock);
    }

    /** Takes no lock, so a broker may be running, and changing the files between any two reads. */
    public static StoppedDirectory unlocked(Path root) {
        requireData(root);
        return new StoppedDirectory(root, null);
    }

    private static void requireData(Path root) {
        if (Files.isDirectory(root) && !Files.isReadable(root)) {
            throw new StorageException("Cannot read " + root + ": run this as the user who owns it");
        }
        NewDirectory.requireFinished(root);
        if (!Files.isDirectory(root.resolve(DataDirectory.REPLICAS))
                && !Files.isRegularFile(root.resolve(DataDirectory.IDENTITY))) {
            throw new StorageException(
                    root + " is not an Ordo data directory or backup: give the one that the broker was run with");
        }
    }

    private static boolean share(AsynchronousFileChannel lock) throws IOException {
        try {
            return lock.tryLock(0, Long.MAX_VALUE, true) != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    /** Empty if the broker has joined no cluster, or its identity is damaged. */
    public Optional<Membership> membership() {
        return identity().map(Identity::membership);
    }

    /** Empty unless this is a backup whose label is intact. */
    public Optional<BackupLabel> label() {
        try {
            return BackupLabel.load(root);
        } catch (DamagedDataException e) {
            return Optional.empty();
        }
    }

    /** Checks the files at the top of the directory. */
    public void verify(Consumer<Finding> findings) {
        if (identity().isEmpty()) {
            findings.accept(new Finding(identityFile(), null, "damaged, edited or missing"));
        }
        if (BackupLabel.isIn(root) && label().isEmpty()) {
            findings.accept(new Finding(root.resolve(BackupLabel.NAME), null, "damaged or missing"));
        }
        ChecksummedFile peers = DataDirectory.peersIn(root);
        try {
            peers.load();
        } catch (DamagedDataException e) {
            findings.accept(Finding.failsChecksum(peers.path()));
        }
    }

    /** Reads the whole journal. */
    public JournalInspection journal() {
        return new JournalInspection(
                root.resolve(DataDirectory.JOURNAL),
                membership().filter(member -> member.incarnation() > 0).isPresent());
    }

    /** Copies the journal as it is about now, and returns the copy. */
    public JournalInspection copyJournal(NewDirectory target) {
        return JournalCopy.make(root.resolve(DataDirectory.JOURNAL), target.journal());
    }

    /** The replicas' folders, sorted. */
    public List<Path> replicas() {
        Path replicas = root.resolve(DataDirectory.REPLICAS);
        return Disk.list(replicas).stream()
                .filter(name -> !name.startsWith("."))
                .map(replicas::resolve)
                .toList();
    }

    public Path root() {
        return root;
    }

    private Path identityFile() {
        return root.resolve(BackupLabel.isIn(root) ? BackupLabel.ORIGIN : DataDirectory.IDENTITY);
    }

    Optional<Identity> identity() {
        Path file = identityFile();
        try {
            return Files.exists(file) ? Optional.of(Identity.read(file)) : Optional.empty();
        } catch (DamagedDataException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        if (lock != null) {
            Disk.run(root, lock::close);
        }
    }
}
