package dev.ordo.storage;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;

/** Payloads for tests, and ways to harm files. */
public final class Bytes {
    private Bytes() {}

    /** Random bytes in a buffer whose position, limit and array offset are all off the array's edges. */
    public static ByteBuffer payload(Random random, int size) {
        byte[] array = new byte[size + 9];
        random.nextBytes(array);
        return ByteBuffer.wrap(array).slice(2, size + 5).position(3).limit(3 + size);
    }

    public static void overwrite(Path path, long position, byte[] bytes) {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(position);
            file.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void flipBit(Path path, long position) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            file.seek(position);
            overwrite(path, position, new byte[] {(byte) (file.read() ^ 0x10)});
        }
    }

    /** Where a payload is in a file, or -1. */
    public static int find(Path path, ByteBuffer payload) throws IOException {
        ByteBuffer content = ByteBuffer.wrap(Files.readAllBytes(path));
        for (int at = 0; at + payload.remaining() <= content.limit(); at++) {
            if (content.slice(at, payload.remaining()).equals(payload)) {
                return at;
            }
        }
        return -1;
    }

    /** Copies a directory as a crash would leave it, keeping the first 2 MiB of each file: Chronicle's are sparse. */
    public static Path snapshot(Path from, Path to) throws IOException {
        try (Stream<Path> tree = Files.walk(from)) {
            for (Path source : tree.toList()) {
                Path target = to.resolve(from.relativize(source).toString());
                if (Files.isDirectory(source)) {
                    Files.createDirectories(target);
                } else {
                    try (var content = Files.newInputStream(source)) {
                        Files.write(target, content.readNBytes(2 << 20));
                    }
                }
            }
        }
        return to;
    }
}
