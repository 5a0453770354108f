package dev.ordo.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A backup or a data directory that is being made, whole or not at all, and for its owner's eyes only.
 *
 * <p>The destination may be a mount point, so it cannot be renamed into place. Everything is written to a folder inside it,
 * and moved up at the end. While that folder exists, nothing takes the destination for data, and another attempt starts over.
 */
public final class NewDirectory implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NewDirectory.class);
    private static final String UNFINISHED = "ordo-unfinished";
    private static final String LOCK = "lock";

    /** All that an attempt can have moved up. Nothing else is ever deleted. */
    private static final List<String> PARTS = List.of(
            DataDirectory.JOURNAL,
            DataDirectory.REPLICAS,
            DataDirectory.RESTORED,
            DataDirectory.PEERS,
            DataDirectory.IDENTITY,
            BackupLabel.ORIGIN,
            BackupLabel.NAME);

    /** Closing any descriptor of a file drops the process's lock on it, so a second attempt must not get that far. */
    private static final Set<Path> OPEN_IN_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final Path draft;
    private final AsynchronousFileChannel lock;
    private final Identity identity = Identity.fresh(null);
    private boolean finished;

    private NewDirectory(Path root) throws IOException {
        this.root = root;
        draft = root.resolve(UNFINISHED);
        List<String> names = Disk.list(root).stream()
                .filter(name -> !name.equals("lost+found"))
                .toList();
        if (names.isEmpty()) {
            Disk.createDirectories(draft);
        } else if (!names.contains(UNFINISHED) || !names.stream().allMatch(NewDirectory::isOwn)) {
            throw new StorageException(root + " is not empty, and nothing is ever overwritten: choose a new directory");
        }
        makePrivate(draft);
        lock = Disk.open(draft.resolve(LOCK), CREATE, WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw inUse(root);
        }
    }

    /** Throws a {@link StorageException} unless the path is new, empty or left by a failed attempt, and in no source. */
    public static NewDirectory at(Path path, List<StoppedDirectory> sources) {
        Path root = Disk.call(path, () -> path.toFile().getCanonicalFile().toPath());
        for (StoppedDirectory source : sources) {
            Path read = Disk.call(source.root(), source.root()::toRealPath);
            if (root.startsWith(read) || read.startsWith(root)) {
                throw new StorageException("%s overlaps %s, which is only read: choose a directory elsewhere"
                        .formatted(path, source.root()));
            }
        }
        if (Files.exists(root) && !Files.isDirectory(root)) {
            throw new StorageException(path + " is not a directory: choose a new directory");
        }
        Disk.createDirectories(root);
        if (!OPEN_IN_THIS_PROCESS.add(root)) {
            throw inUse(root);
        }
        try {
            NewDirectory made = Disk.call(root, () -> new NewDirectory(root));
            made.clear();
            Disk.createDirectories(made.draft.resolve(DataDirectory.REPLICAS));
            return made;
        } catch (RuntimeException e) {
            OPEN_IN_THIS_PROCESS.remove(root);
            throw e;
        }
    }

    static void requireFinished(Path root) {
        if (Files.exists(root.resolve(UNFINISHED))) {
            throw new StorageException(root
                    + " is from a backup, restore or recovery that has not finished: wait for it, or run it again");
        }
    }

    private static boolean isOwn(String name) {
        return name.equals(UNFINISHED) || PARTS.contains(name);
    }

    private static StorageException inUse(Path root) {
        return new StorageException("Another command is writing " + root + ": wait for it, or choose a new directory");
    }

    /** The id that it has if it becomes a data directory. */
    public UUID directoryId() {
        return identity.directoryId();
    }

    public Path journal() {
        return draft.resolve(DataDirectory.JOURNAL);
    }

    /** Where a replica goes. Like the paths below, it does not exist yet. */
    public Path replica(String name) {
        return draft.resolve(DataDirectory.REPLICAS).resolve(name);
    }

    /** Where the records go that this broker's next replica of a group starts with. */
    public Path restored(String group) {
        return draft.resolve(DataDirectory.RESTORED).resolve(group);
    }

    /** A place for files that are not kept. */
    public Path scratch() {
        return draft.resolve("scratch");
    }

    /** Copies what a broker remembers of the others, unless that is damaged: it can get to know them again. */
    public void copyPeersOf(StoppedDirectory source) {
        try {
            DataDirectory.peersIn(source.root()).load().ifPresent(DataDirectory.peersIn(draft)::store);
        } catch (DamagedDataException e) {
            LOG.warn("Leaving out what {} knows of its peers, which is damaged", source.root());
        }
    }

    /** Makes it a data directory that has never been started. */
    public void finishAs(Membership membership) {
        identity.with(membership).write(draft.resolve(DataDirectory.IDENTITY));
        finish();
    }

    /** Makes it a backup. */
    public void finishAsBackupOf(StoppedDirectory source, Instant begun) {
        source.identity()
                .orElseThrow(() -> new DamagedDataException("The identity of " + source.root() + " is damaged"))
                .write(draft.resolve(BackupLabel.ORIGIN));
        new BackupLabel(begun, Disk.list(draft.resolve(DataDirectory.REPLICAS))).store(draft);
        finish();
    }

    private void finish() {
        for (String name : PARTS) {
            Path part = draft.resolve(name);
            if (Files.exists(part)) {
                Disk.run(part, () -> {
                    secure(part);
                    Files.move(part, root.resolve(name));
                });
            }
        }
        // First the parts' new names, or a power cut could leave some of them and no sign that others are missing.
        Disk.forceDirectory(root);
        Disk.deleteTree(draft);
        finished = true;
        Disk.forceDirectory(root);
    }

    private static void secure(Path part) throws IOException {
        try (Stream<Path> tree = Files.walk(part)) {
            for (Path path : tree.toList()) {
                makePrivate(path);
                if (Files.isDirectory(path)) {
                    Disk.forceDirectory(path);
                } else {
                    Disk.force(path);
                }
            }
        }
    }

    /** Records and the hashes of tokens are nobody else's business, whatever the umask. */
    private static void makePrivate(Path path) throws IOException {
        Files.setPosixFilePermissions(
                path, PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwx------" : "rw-------"));
    }

    private void clear() {
        PARTS.forEach(name -> Disk.deleteTree(root.resolve(name)));
        Disk.forceDirectory(root);
        Disk.list(draft).stream()
                .filter(name -> !name.equals(LOCK))
                .forEach(name -> Disk.deleteTree(draft.resolve(name)));
    }

    /** Leaves the destination empty unless it was finished. */
    @Override
    public void close() {
        try {
            if (!finished) {
                clear();
                Disk.deleteTree(draft);
            }
        } finally {
            OPEN_IN_THIS_PROCESS.remove(root);
            Disk.run(root, lock::close);
        }
    }
}
