package dev.ordo.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ordo.storage.file.ChecksummedFile;
import dev.ordo.storage.file.Disk;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** A broker's directory, held exclusively while open: its identity, its journal and a folder for each replica. */
public final class DataDirectory implements AutoCloseable {
    static final String IDENTITY = "identity";
    static final String JOURNAL = "journal";
    static final String REPLICAS = "replicas";
    static final String PEERS = "peers";
    static final String RESTORED = "restored";

    private static final String LOCK = "lock";
    private static final String DELETED = ".deleted-";
    private static final Pattern REPLICA_NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._-]{0,239}");

    /** What a file system, or a first start that crashed, leaves in a directory that has no identity yet. */
    private static final Set<String> HARMLESS = Set.of("lost+found", LOCK, IDENTITY + Disk.TEMPORARY_SUFFIX);

    /** Closing any descriptor of a file drops the process's lock on it, so a second open must not get that far. */
    private static final Set<Path> OPEN_IN_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final Path replicas;
    private final AsynchronousFileChannel lock;
    private final DiskSpace space;
    private volatile Identity identity;

    private DataDirectory(Path root, AsynchronousFileChannel lock, DiskSpace space) {
        this.root = root;
        this.replicas = root.resolve(REPLICAS);
        this.lock = lock;
        this.space = space;
        SetAside.finish(root, IDENTITY);
        Identity found = identify(root);
        if (found.startCount() == 0 && Files.isReadable(Disk.parent(root))) {
            Disk.forceDirectory(Disk.parent(root)); // Whoever made the directory may not have forced its name.
        }
        identity = found.started();
        identity.write(root.resolve(IDENTITY));
        Disk.createDirectories(journal());
        Disk.createDirectories(replicas);
        Disk.forceDirectory(replicas); // A killed process may have made or renamed a folder and not forced that.
        Disk.list(replicas).stream()
                .filter(name -> name.startsWith(DELETED))
                .forEach(name -> Disk.deleteTree(replicas.resolve(name)));
    }

    /**
     * Opens the directory, creating it if need be.
     *
     * @throws StorageException if it is in use, newer than this release or not Ordo's; nothing in it is changed
     */
    public static DataDirectory open(Path path) {
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new StorageException(path + " is not a directory: choose another data directory");
        }
        Disk.createDirectories(path);
        Path root = Disk.call(path, path::toRealPath);
        identify(root); // Refuse before the lock file is created. What counts is read again under the lock.
        if (!OPEN_IN_THIS_PROCESS.add(root)) {
            throw inUse(root);
        }
        try {
            return lockAndOpen(root);
        } catch (RuntimeException e) {
            OPEN_IN_THIS_PROCESS.remove(root);
            throw e;
        }
    }

    private static DataDirectory lockAndOpen(Path root) {
        AsynchronousFileChannel lock = Disk.call(root, () -> Disk.open(root.resolve(LOCK), CREATE, WRITE));
        try {
            if (!Disk.call(root, () -> lock.tryLock() != null)) {
                throw inUse(root);
            }
            return DiskSpace.watchAfter(root, space -> new DataDirectory(root, lock, space));
        } catch (RuntimeException e) {
            Disk.run(root, lock::close);
            throw e;
        }
    }

    private static Identity identify(Path root) {
        NewDirectory.requireFinished(root);
        if (BackupLabel.isIn(root)) {
            throw new StorageException(
                    root + " is a backup, on which no broker runs: use ordo storage restore, or ordo storage recover");
        }
        List<String> names = Disk.list(root);
        if (!names.contains(IDENTITY)) {
            if (!HARMLESS.containsAll(names)) {
                throw new StorageException(
                        root + " is not empty and is not an Ordo data directory: choose an empty or new directory");
            }
            return Identity.fresh(null);
        }
        return Identity.read(root.resolve(IDENTITY));
    }

    private static StorageException inUse(Path root) {
        return new StorageException(root + " is in use by another broker: stop it, or choose another data directory");
    }

    /** Drawn at random when the directory was created. */
    public UUID directoryId() {
        return identity.directoryId();
    }

    /** How often the directory was opened, this time included. */
    public long startCount() {
        return identity.startCount();
    }

    /** A random id for each of the latest starts, this one last. A restored copy has other ones from then on. */
    public List<Long> starts() {
        return identity.starts();
    }

    public Optional<Membership> membership() {
        return Optional.ofNullable(identity.membership());
    }

    /** Records the membership, atomically and durably. */
    public synchronized void join(Membership membership) {
        Identity joined = identity.with(membership);
        joined.write(root.resolve(IDENTITY));
        identity = joined;
    }

    /** Whether this is a member whose journal is gone altogether. Ask before opening the journal, which makes a new one. */
    public boolean hasLostJournal() {
        return membership().filter(member -> member.incarnation() > 0).isPresent()
                && Disk.list(journal()).isEmpty();
    }

    /**
     * Decides, durably, that this directory's data is not to be used again. The next {@link #open} moves it to a
     * subfolder and starts empty, with a new directory id and no incarnation, but in the same cluster.
     */
    public void setAside() {
        SetAside.begin(root);
    }

    /** What this broker remembers of the others. */
    public ChecksummedFile peers() {
        return peersIn(root);
    }

    static ChecksummedFile peersIn(Path root) {
        return new ChecksummedFile(root.resolve(PEERS), "OPRS", 1);
    }

    public Path journal() {
        return root.resolve(JOURNAL);
    }

    /** A place for files that nobody needs after a restart. It may not exist. */
    public Path scratch() {
        return root.resolve("scratch");
    }

    /**
     * The folder of a replica, which exists durably on return. A new one, named {@code GROUP-rNUMBER}, starts with the
     * records that a restore has staged for its group.
     */
    public Path replica(String name) {
        Path directory = replicas.resolve(checked(name));
        Path restored = root.resolve(RESTORED).resolve(name.replaceFirst("-r[0-9]+$", ""));
        if (Files.notExists(directory) && Files.isDirectory(restored)) {
            Disk.create(directory, () -> Files.move(restored, directory));
            Disk.forceDirectory(Disk.parent(restored));
            Disk.forceDirectory(replicas);
        }
        Disk.createDirectories(directory);
        return directory;
    }

    /** Deletes the restored records that no replica has taken. For the thread that opens replicas. */
    public void dropRestored() {
        if (Files.exists(root.resolve(RESTORED))) {
            // Out of the way first, or a crash could leave a replica some of them to take.
            Path doomed = replicas.resolve(DELETED + RESTORED);
            Disk.create(doomed, () -> Files.move(root.resolve(RESTORED), doomed));
            Disk.forceDirectory(root);
            Disk.deleteTree(doomed);
        }
    }

    /** The names of the replicas' folders, sorted. */
    public List<String> replicas() {
        return Disk.list(replicas).stream()
                .filter(REPLICA_NAME.asMatchPredicate())
                .toList();
    }

    /** Deletes a replica's folder, if there is one. A crash leaves all of it or none. */
    public synchronized void deleteReplica(String name) {
        Path directory = replicas.resolve(checked(name));
        Path doomed = replicas.resolve(DELETED + name);
        Disk.deleteTree(doomed);
        if (Files.exists(directory)) {
            Disk.create(directory, () -> Files.move(directory, doomed));
            Disk.forceDirectory(replicas);
            Disk.deleteTree(doomed);
        }
    }

    public DiskSpace space() {
        return space;
    }

    private static String checked(String name) {
        if (!REPLICA_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("a replica's name must match " + REPLICA_NAME + ": " + name);
        }
        return name;
    }

    @Override
    public void close() {
        space.close(); // Outside the lock, which a call that waits for space may hold.
        unlock();
    }

    private synchronized void unlock() {
        if (lock.isOpen()) {
            Disk.run(root, lock::close);
            OPEN_IN_THIS_PROCESS.remove(root);
        }
    }
}
