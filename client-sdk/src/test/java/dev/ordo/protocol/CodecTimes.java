package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Not a test: times the codecs on the lines of some files, as records in full batches. */
public final class CodecTimes {
    private static final int BATCH_BYTES = 500 << 10;
    private static final int BYTES_PER_ROUND = 60 << 20;
    private static final int ROUNDS = 5;

    private CodecTimes() {}

    public static void main(String[] files) throws IOException {
        for (String file : files) {
            List<ByteBuffer> plain = batchesOf(Path.of(file));
            for (Compression compression : Compression.values()) {
                List<ByteBuffer> packed =
                        plain.stream().map(batch -> pack(batch, compression)).toList();
                long bytes = size(plain);
                System.out.printf(
                        "%s %s: %.1f times smaller; MB/s of one thread: producer %.0f, broker %.0f, reader %.0f%n",
                        file,
                        compression,
                        (double) bytes / size(packed),
                        rate(plain, bytes, batch -> pack(batch, compression)),
                        rate(packed, bytes, RecordBatch::validate),
                        rate(packed, bytes, CodecTimes::read));
            }
        }
    }

    private static List<ByteBuffer> batchesOf(Path file) throws IOException {
        List<BatchBuilder> batches = new ArrayList<>();
        for (String line : Files.readAllLines(file, ISO_8859_1)) {
            if (batches.isEmpty() || batches.get(batches.size() - 1).size() > BATCH_BYTES) {
                batches.add(new BatchBuilder());
            }
            batches.get(batches.size() - 1).append(null, line.getBytes(ISO_8859_1), List.of());
        }
        return batches.stream().map(BatchBuilder::build).toList();
    }

    private static ByteBuffer pack(ByteBuffer plain, Compression compression) {
        ByteBuffer copy =
                ByteBuffer.allocate(plain.remaining()).put(plain.duplicate()).flip();
        CompressedBatch.compress(copy, compression);
        RecordBatch.stamp(copy, 1, 0);
        return copy;
    }

    private static void read(ByteBuffer batch) {
        int count = RecordBatch.count(batch, 0);
        RecordCursor records = new RecordCursor(new Span(0, count, 0, batch));
        while (records.next()) {
            count--;
        }
        if (count != 0) {
            throw new AssertionError("records are missing");
        }
    }

    /** The best round, in plain megabytes per second of CPU. */
    private static double rate(List<ByteBuffer> batches, long bytes, Consumer<ByteBuffer> work) {
        double best = 0;
        for (int round = 0; round < ROUNDS; round++) {
            long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            long done = 0;
            for (; done < BYTES_PER_ROUND; done += bytes) {
                batches.forEach(work);
            }
            best = Math.max(
                    best, done * 1e3 / (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start));
        }
        return best;
    }

    private static long size(List<ByteBuffer> batches) {
        return batches.stream().mapToLong(ByteBuffer::remaining).sum();
    }
}
