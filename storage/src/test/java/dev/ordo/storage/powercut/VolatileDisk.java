package dev.ordo.storage.powercut;

import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Knows what was forced in a real folder, and so what a power cut could leave of it. It promises no more than POSIX:
 * forcing a file saves its bytes but not its name, forcing a folder saves its names, and the rest lands in any order.
 * Files are read as they are, so it also sees what Chronicle stores through its mappings.
 */
final class VolatileDisk implements AutoCloseable {
    /** How much of what was not forced survives: nothing, all, or a share. */
    private static final double[] CHANCES = {0, 0.2, 0.5, 0.5, 0.8, 0.95, 1};

    /** A file or folder, whatever its name. It is held open, so that it outlives deletion and keeps its number. */
    private static final class Inode {
        final FileChannel channel;
        final boolean isFolder;
        Image.Content forcedContent = Image.Content.EMPTY;
        Map<String, Inode> forcedEntries = Map.of();

        Inode(FileChannel channel, boolean isFolder) {
            this.channel = channel;
            this.isFolder = isFolder;
        }

        Image.Content content() throws IOException {
            long length = channel.size();
            ByteBuffer head = ByteBuffer.allocate((int) Math.min(length, Image.Content.HEAD_BYTES));
            channel.read(head, 0);
            return new Image.Content(head.array(), length);
        }
    }

    private final Path root;
    private final Map<Object, Inode> inodes = new HashMap<>();

    /** All that the folder holds now counts as forced. */
    VolatileDisk(Path root) throws IOException {
        this.root = root;
        try (var tree = Files.walk(root)) {
            for (Path path : tree.toList()) {
                force(path);
            }
        }
    }

    void force(Path path) throws IOException {
        Inode inode = inode(path);
        if (inode.isFolder) {
            inode.forcedEntries = settledNames().get(inode);
        } else {
            inode.forcedContent = inode.content();
        }
    }

    /** One of the states that a power cut at this moment could leave. */
    Image cut(Random random) throws IOException {
        return cut(inode(root), settledNames(), random, CHANCES[random.nextInt(CHANCES.length)]);
    }

    /** The state in which nothing survives but what was forced. */
    Image forcedOnly() throws IOException {
        return cut(inode(root), settledNames(), new Random(0), 0);
    }

    private static Image cut(Inode inode, Map<Inode, Map<String, Inode>> folders, Random random, double chance)
            throws IOException {
        if (!inode.isFolder) {
            return inode.forcedContent.partlyReplacedBy(inode.content(), random, chance);
        }
        Map<String, Inode> current = folders.getOrDefault(inode, Map.of());
        TreeSet<String> names = new TreeSet<>(current.keySet());
        names.addAll(inode.forcedEntries.keySet());
        Map<String, Image> entries = new TreeMap<>();
        for (String name : names) {
            Inode survivor = (random.nextDouble() < chance ? current : inode.forcedEntries).get(name);
            if (survivor != null) {
                entries.put(name, cut(survivor, folders, random, chance));
            }
        }
        return new Image.Folder(entries);
    }

    /** The names in every folder. Another thread may be renaming, until it gets to its own next force. */
    private Map<Inode, Map<String, Inode>> settledNames() throws IOException {
        Map<Inode, Map<String, Inode>> previous = null;
        while (true) {
            Map<Inode, Map<String, Inode>> folders = new HashMap<>();
            try {
                list(root, folders);
            } catch (NoSuchFileException | UncheckedIOException changedMeanwhile) {
                continue;
            }
            if (folders.equals(previous)) {
                return folders;
            }
            previous = folders;
        }
    }

    private Inode list(Path path, Map<Inode, Map<String, Inode>> folders) throws IOException {
        Inode inode = inode(path);
        if (inode.isFolder) {
            Map<String, Inode> entries = new HashMap<>();
            for (String name : Disk.list(path)) {
                entries.put(name, list(path.resolve(name), folders));
            }
            folders.put(inode, entries);
        }
        return inode;
    }

    private Inode inode(Path path) throws IOException {
        while (true) {
            BasicFileAttributes seen = Files.readAttributes(path, BasicFileAttributes.class);
            if (inodes.containsKey(seen.fileKey())) {
                return inodes.get(seen.fileKey());
            }
            FileChannel channel = FileChannel.open(path);
            if (seen.fileKey()
                    .equals(Files.readAttributes(path, BasicFileAttributes.class)
                            .fileKey())) {
                inodes.put(seen.fileKey(), new Inode(channel, seen.isDirectory()));
            } else {
                channel.close();
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (Inode inode : inodes.values()) {
            inode.channel.close();
        }
    }
}
