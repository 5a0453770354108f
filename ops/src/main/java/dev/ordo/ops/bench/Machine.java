package dev.ordo.ops.bench;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ordo.broker.inspect.DirectIo;
import dev.ordo.ops.bench.Workload.Pace;
import dev.ordo.ops.bench.Workload.Variant;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What one thread with nothing else to do gets from the disk and from loopback, and so about the best that a workload could do.
 *
 * @param fsyncMillis a direct write of one block into a file that was written before, and its fdatasync
 */
record Machine(
        double fsyncMillis,
        double roundTripMillis,
        double writeMbPerSecond,
        double readMbPerSecond,
        double cachedReadMbPerSecond) {

    /** In the unit of the workload's first headline. */
    record Limit(String cause, double figure) {}

    private interface Step {
        void run(int number) throws IOException;
    }

    private static final int BLOCK_BYTES = 4096;
    private static final int PIECE_BYTES = 1 << 20;
    private static final int SMALL_STEPS = 2_000;

    /** With a file of about this size, in a directory on the disk to measure. */
    static Machine measure(Path directory, long bytes) throws IOException {
        Path file = directory.resolve("machine");
        int pieces = (int) Math.max(1, bytes / PIECE_BYTES);
        ByteBuffer piece = noise();
        try (FileChannel cached = FileChannel.open(file, CREATE_NEW, READ, WRITE);
                FileChannel direct = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE, DirectIo.OPTION)) {
            double write = speed(pieces, number -> direct.write(piece.clear()), direct);
            double fsync = medianMillis(number -> {
                direct.write(
                        piece.clear().limit(BLOCK_BYTES), (long) number % (PIECE_BYTES / BLOCK_BYTES) * BLOCK_BYTES);
                direct.force(false);
            });
            double read = speed(pieces, number -> direct.read(piece.clear(), (long) number * PIECE_BYTES), direct);
            Step cachedRead = number -> cached.read(piece.clear(), (long) number * PIECE_BYTES);
            speed(pieces, cachedRead, cached);
            return new Machine(fsync, measureRoundTrip(), write, read, speed(pieces, cachedRead, cached));
        }
    }

    /** In MB a second, for one new file that is written from start to end and then forced. */
    static double writeSpeed(Path directory, long bytes, boolean direct) throws IOException {
        ByteBuffer piece = noise();
        try (FileChannel channel = FileChannel.open(
                directory.resolve("machine"), CREATE_NEW, DELETE_ON_CLOSE, WRITE, direct ? DirectIo.OPTION : WRITE)) {
            return speed((int) Math.max(1, bytes / PIECE_BYTES), number -> channel.write(piece.clear()), channel);
        }
    }

    /** Empty if neither the disk nor a round trip bounds the workload. */
    Optional<Limit> limitOf(Workload workload) {
        double recordMb = (Payloads.KEY_BYTES + workload.valueBytes()) / 1e6;
        double ackMillis = fsyncMillis + 2 * roundTripMillis;
        if (workload.variant() instanceof Variant.Replay replay) {
            return Optional.of(
                    replay.cached()
                            ? new Limit("reading the page cache", cachedReadMbPerSecond / recordMb)
                            : new Limit("reading the disk", readMbPerSecond / recordMb));
        }
        if (!(workload.variant() instanceof Variant.Plain || workload.variant() instanceof Variant.OverHttp)) {
            return Optional.empty();
        }
        if (workload.isBulk()) {
            return Optional.of(
                    new Limit("writing each replica once", writeMbPerSecond / recordMb / workload.replicas()));
        }
        String cause = "an fsync and two round trips";
        if (workload.pace() instanceof Pace.Window window) {
            return Optional.of(new Limit(cause, window.inFlight() * 1e3 / ackMillis));
        }
        return workload.pace() instanceof Pace.OneAtATime ? Optional.of(new Limit(cause, ackMillis)) : Optional.empty();
    }

    @Override
    public String toString() {
        return "fsync %s ms, round trip %s ms, direct write %s MB/s, direct read %s MB/s, cached read %s MB/s"
                .formatted(
                        Metric.format(fsyncMillis),
                        Metric.format(roundTripMillis),
                        Metric.format(writeMbPerSecond),
                        Metric.format(readMbPerSecond),
                        Metric.format(cachedReadMbPerSecond));
    }

    private static ByteBuffer noise() {
        byte[] noise = new byte[PIECE_BYTES];
        ThreadLocalRandom.current().nextBytes(noise);
        return ByteBuffer.allocateDirect(2 * PIECE_BYTES)
                .alignedSlice(PIECE_BYTES)
                .slice(0, PIECE_BYTES)
                .put(noise);
    }

    private static double speed(int pieces, Step step, FileChannel forcedAtEnd) throws IOException {
        long start = System.nanoTime();
        for (int number = 0; number < pieces; number++) {
            step.run(number);
        }
        forcedAtEnd.force(false);
        return (double) pieces * PIECE_BYTES / ((System.nanoTime() - start) / 1e3);
    }

    private static double medianMillis(Step step) throws IOException {
        double[] millis = new double[SMALL_STEPS];
        for (int number = 0; number < SMALL_STEPS; number++) {
            long start = System.nanoTime();
            step.run(number);
            millis[number] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        return millis[SMALL_STEPS / 2];
    }

    private static double measureRoundTrip() throws IOException {
        try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket near = new Socket(port.getInetAddress(), port.getLocalPort());
                Socket far = port.accept()) {
            Thread echo = new Thread(
                    () -> {
                        try {
                            far.getInputStream().transferTo(far.getOutputStream());
                        } catch (IOException closed) {
                            // That is how it is told to end.
                        }
                    },
                    "bench-echo");
            echo.start();
            return medianMillis(number -> {
                near.getOutputStream().write(number);
                near.getInputStream().read();
            });
        }
    }
}
