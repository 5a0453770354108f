package dev.ordo.storage;

import static java.nio.file.StandardOpenOption.READ;

import dev.ordo.storage.file.ChecksummedFile;
import dev.ordo.storage.file.Disk;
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

/** A data directory that is only looked at. Nothing in it is changed, and no broker can start on it until this is closed. */
public final class StoppedDirectory implements AutoCloseable {
    private final Path root;

    /** A backup may lack the lock file, and then no broker is running either. */
    private final @Nullable AsynchronousFileChannel lock;

    private StoppedDirectory(Path root, @Nullable AsynchronousFileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Throws a {@link StorageException} if it is not a data directory, or a broker is running on it. */
    public static StoppedDirectory open(Path root) {
        if (!Files.isDirectory(root.resolve("replicas")) && !Files.isRegularFile(root.resolve("identity"))) {
            throw new StorageException(
                    root + " is not an Ordo data directory: give the one that the broker was run with");
        }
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

    /** Checks the files at the top of the directory. */
    public void verify(Consumer<Finding> findings) {
        if (identity().isEmpty()) {
            findings.accept(new Finding(root.resolve("identity"), null, "damaged, edited or missing"));
        }
        ChecksummedFile peers = new ChecksummedFile(root.resolve("peers"), "OPRS", 1);
        try {
            peers.load();
        } catch (DamagedDataException e) {
            findings.accept(Finding.failsChecksum(peers.path()));
        }
    }

    /** Reads the whole journal. */
    public JournalInspection journal() {
        return new JournalInspection(
                root.resolve("journal"),
                membership().filter(member -> member.incarnation() > 0).isPresent());
    }

    /** The replicas' folders, sorted. */
    public List<Path> replicas() {
        Path replicas = root.resolve("replicas");
        return Disk.list(replicas).stream()
                .filter(name -> !name.startsWith("."))
                .map(replicas::resolve)
                .toList();
    }

    public Path root() {
        return root;
    }

    private Optional<Identity> identity() {
        Path file = root.resolve("identity");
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
