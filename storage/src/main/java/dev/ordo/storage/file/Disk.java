package dev.ordo.storage.file;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;

import dev.ordo.storage.DamagedDataException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

/**
 * Reads, writes and forces files without {@link java.nio.channels.FileChannel}. That class closes itself when a thread
 * that uses it is interrupted, and leaves each thread a direct buffer as large as its largest heap transfer.
 */
public final class Disk {
    /** Opens a file past the page cache. */
    public static final OpenOption DIRECT = directOption();

    public static final String TEMPORARY_SUFFIX = ".tmp";

    private static final ExecutorService CALLING_THREAD = new CallingThreadExecutor();

    /** The JDK reads through a native buffer of the size asked for, which should stay in the processor's cache. */
    private static final int READ_STEP = 256 << 10;

    /** Every force goes through here, so that a test can know what a power cut would spare. */
    static volatile Forcer forcer = (path, channel, metadata) -> channel.force(metadata);

    private Disk() {}

    interface Forcer {
        void force(Path path, AsynchronousFileChannel channel, boolean metadata) throws IOException;
    }

    public interface Call<T> {
        T call() throws IOException;
    }

    public interface Action {
        void run() throws IOException;
    }

    /** Makes a failure unchecked, and names the file in it. */
    public static <T> T call(Path subject, Call<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw new UncheckedIOException("I/O failed on " + subject + ": " + e, e);
        }
    }

    public static void run(Path subject, Action action) {
        call(subject, () -> {
            action.run();
            return subject;
        });
    }

    /** Runs a step that adds a name to a directory, and waits for space if the disk is full. */
    public static void create(Path subject, Action step) {
        Room.take(subject, Room.Claim.BOOKKEEPING, 0, step);
    }

    /** A channel that ignores interrupts and, despite its type, does each operation on the calling thread. */
    public static AsynchronousFileChannel open(Path file, OpenOption... options) throws IOException {
        return AsynchronousFileChannel.open(file, Set.of(options), CALLING_THREAD);
    }

    /** Writes all of a direct buffer to a channel from {@link #open}. */
    public static void write(AsynchronousFileChannel channel, ByteBuffer source, long position) throws IOException {
        try {
            for (long at = position; source.hasRemaining(); ) {
                at += channel.write(source, at).get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError("the write was complete before it was awaited", e);
        }
    }

    /** Reads a range into a new buffer, which is shorter if the file ends first. */
    public static ByteBuffer read(Path file, long position, int length) throws IOException {
        try (RandomAccessFile source = new RandomAccessFile(file.toFile(), "r")) {
            return read(source, position, ByteBuffer.allocate(length));
        }
    }

    /** Fills a heap buffer up to its limit, which is lowered if the file ends first. */
    public static ByteBuffer read(RandomAccessFile source, long position, ByteBuffer target) throws IOException {
        source.seek(position);
        while (target.hasRemaining()) {
            int read = source.read(
                    target.array(), target.arrayOffset() + target.position(), Math.min(READ_STEP, target.remaining()));
            if (read < 0) {
                break;
            }
            target.position(target.position() + read);
        }
        return target.flip();
    }

    public static byte[] readAll(Path file) {
        return call(file, () -> {
            try (FileInputStream source = new FileInputStream(file.toFile())) {
                return source.readAllBytes();
            } catch (IOException e) {
                throw damageUnlessUnopened(file, e);
            }
        });
    }

    /** A read that fails in an open file has met a bad block. Opening can fail for harmless reasons, and is thrown again. */
    public static DamagedDataException damageUnlessUnopened(Path file, IOException failure) throws IOException {
        if (failure instanceof FileNotFoundException) {
            throw failure;
        }
        return new DamagedDataException(file + " cannot be read: " + failure.getMessage());
    }

    /** Replaces a file durably. A crash leaves the old content or the new. */
    public static void replace(Path file, byte[] content) {
        swapIn(file, content, Room.Claim.BOOKKEEPING);
        forceDirectory(parent(file));
    }

    /** For content that can be rebuilt: a crash may undo it, though not tear it, and on a full disk it throws. */
    static void replaceIfRoom(Path file, byte[] content) {
        swapIn(file, content, Room.Claim.OPTIONAL);
    }

    private static void swapIn(Path file, byte[] content, Room.Claim claim) {
        Path temporary = file.resolveSibling(file.getFileName() + TEMPORARY_SUFFIX);
        Room.take(temporary, claim, content.length, () -> {
            try (FileOutputStream target = new FileOutputStream(temporary.toFile())) {
                target.write(content);
            }
        });
        force(temporary);
        Room.take(file, claim, 0, () -> Files.move(temporary, file, ATOMIC_MOVE));
    }

    /** Makes a file's content durable, whichever descriptor or mapping wrote it. */
    public static void force(Path file) {
        force(file, false);
    }

    /** Makes the content of an open file durable. */
    public static void force(Path file, AsynchronousFileChannel channel) {
        run(file, () -> forcer.force(file, channel, false));
    }

    /** Makes the names in a directory durable. */
    public static void forceDirectory(Path directory) {
        force(directory, true);
    }

    private static void force(Path path, boolean metadata) {
        run(path, () -> {
            try (AsynchronousFileChannel channel = open(path, READ)) {
                forcer.force(path, channel, metadata);
            }
        });
    }

    /** Creates a directory and its missing parents, durably. */
    public static void createDirectories(Path directory) {
        if (!Files.isDirectory(directory)) {
            createDirectories(parent(directory));
            create(directory, () -> Files.createDirectories(directory));
            forceDirectory(parent(directory));
        }
    }

    /** The names in a directory, sorted; none if it does not exist. */
    public static List<String> list(Path directory) {
        if (Files.notExists(directory)) {
            return List.of();
        }
        return call(directory, () -> {
            try (Stream<Path> children = Files.list(directory)) {
                return children.map(child -> child.getFileName().toString())
                        .sorted()
                        .toList();
            }
        });
    }

    /** Deletes a file, or a directory with all that is in it, if it exists. */
    public static void deleteTree(Path root) {
        if (Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
            run(root, () -> {
                try (Stream<Path> tree = Files.walk(root)) {
                    for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(path);
                    }
                }
            });
        }
    }

    public static Path parent(Path path) {
        return Objects.requireNonNull(path.toAbsolutePath().getParent());
    }

    /** By name, because newer compilers warn of any mention of this class and the warning cannot be suppressed. */
    private static OpenOption directOption() {
        try {
            return (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Ordo needs a Java runtime with the module jdk.unsupported", e);
        }
    }
}
