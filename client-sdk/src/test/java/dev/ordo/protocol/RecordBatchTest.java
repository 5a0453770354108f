package dev.ordo.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Kafka's own client is the independent judge of the format. */
class RecordBatchTest {
    /** Buffers compare by content, and null stays null. */
    private record Content(ByteBuffer key, ByteBuffer value, List<Header> headers) {}

    static LongStream seeds() {
        return LongStream.range(0, 25);
    }

    static Stream<Arguments> codecsAndSeeds() {
        return Stream.of(Compression.values())
                .flatMap(compression -> seeds().mapToObj(seed -> Arguments.of(compression, seed)));
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("codecsAndSeeds")
    void kafkaReadsWhatWeWrite(Compression compression, long seed) {
        List<Content> written = randomRecords(new Random(seed));
        ByteBuffer batch = encode(written);
        boolean packed = CompressedBatch.isWorthTrying(batch, compression);
        CompressedBatch.compress(batch, compression);
        RecordBatch.stamp(batch, 77, 1_000);

        var kafkaBatch =
                MemoryRecords.readableRecords(batch).batches().iterator().next();
        kafkaBatch.ensureValid();
        List<Content> read = new ArrayList<>();
        kafkaBatch.forEach(record -> read.add(new Content(
                record.key(),
                record.value(),
                Arrays.stream(record.headers())
                        .map(header -> new Header(header.key(), header.value()))
                        .toList())));

        assertThat(read).isEqualTo(written);
        assertThat(kafkaBatch.compressionType().name()).isEqualTo(packed ? compression.name() : "NONE");
        assertThat(kafkaBatch.producerId()).isEqualTo(77);
        assertThat(kafkaBatch.lastSequence()).isEqualTo(1_000 + written.size() - 1);
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("codecsAndSeeds")
    void weReadWhatKafkaWrites(Compression compression, long seed) {
        Random random = new Random(seed);
        List<Content> written = randomRecords(random);
        SimpleRecord[] records = written.stream()
                .map(record -> new SimpleRecord(
                        random.nextLong(1L << 50),
                        record.key(),
                        record.value(),
                        record.headers().stream()
                                .map(header -> new RecordHeader(header.name(), header.value()))
                                .toArray(RecordHeader[]::new)))
                .toArray(SimpleRecord[]::new);
        ByteBuffer batch = MemoryRecords.withIdempotentRecords(
                        CompressedBatchTest.kafkas(compression), 77, (short) 0, 1_000, records)
                .buffer();

        RecordBatch.validate(batch);

        assertThat(decode(new RecordCursor(new Span(0, written.size(), 0, batch))))
                .isEqualTo(written);
        assertThat(RecordBatch.producerId(batch, 0)).isEqualTo(77);
        assertThat(RecordBatch.baseSequence(batch, 0)).isEqualTo(1_000);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aCursorStartsAtAnyOffsetOfASpanOfSeveralBatches(long seed) {
        Random random = new Random(seed);
        List<Content> all = new ArrayList<>();
        ByteBuffer batches = ByteBuffer.allocate(8 << 20).position(13).slice().position(5);
        for (int i = 0; i < 3; i++) {
            List<Content> records = randomRecords(random);
            all.addAll(records);
            ByteBuffer batch = encode(records);
            CompressedBatch.compress(batch, List.of(Compression.values()).get(random.nextInt(3)));
            batches.put(batch);
        }
        int skipped = random.nextInt(all.size() + 1);

        RecordCursor cursor =
                new RecordCursor(new Span(500, all.size(), 0, batches.flip().position(5)));
        cursor.skipTo(500 + skipped);

        assertThat(decode(cursor)).isEqualTo(all.subList(skipped, all.size()));
        assertThat(cursor.offset()).isEqualTo(500 + all.size() - 1);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void whateverPassesValidationCanBeRead(long seed) {
        Random random = new Random(seed);
        int refused = 0;
        for (int round = 0; round < 400; round++) {
            ByteBuffer batch = encode(List.of(
                    new Content(wrap(new byte[3]), null, List.of(new Header("é", null), new Header("", new byte[2]))),
                    new Content(null, wrap(new byte[1]), List.of())));
            // The checksum is made to fit, as a faulty producer's would.
            batch.put(random.nextInt(21, batch.limit()), (byte) random.nextInt());
            RecordBatch.stamp(batch, 1, 0);
            try {
                RecordBatch.validate(batch);
            } catch (ProblemException e) {
                refused++;
                continue;
            }
            assertThat(decode(new RecordCursor(new Span(0, 2, 0, batch)))).hasSize(2);
            assertThat(MemoryRecords.readableRecords(batch).records()).hasSize(2);
        }
        assertThat(refused).isPositive();
    }

    @Test
    void aBatchThatIsCutShortPaddedOrFlippedIsRefused() {
        ByteBuffer batch = encode(List.of(new Content(null, wrap(new byte[20]), List.of())));
        RecordBatch.stamp(batch, 1, 0);
        int size = batch.limit();

        IntStream.rangeClosed(0, size + 1)
                .filter(length -> length != size)
                .forEach(length -> assertThatThrownBy(
                                () -> RecordBatch.validate(batch.duplicate().limit(length)))
                        .hasMessageContaining("malformed"));
        batch.put(size - 5, (byte) 1);
        assertThatThrownBy(() -> RecordBatch.validate(batch)).hasMessageContaining("checksum");
    }

    @Test
    void aBatchOfAnotherCodecIsRefused() {
        ByteBuffer batch = MemoryRecords.withRecords(
                        org.apache.kafka.common.compress.Compression.gzip().build(), new SimpleRecord(new byte[9]))
                .buffer();

        assertThatThrownBy(() -> RecordBatch.validate(batch)).hasMessageContaining("compression");
    }

    @Test
    void aRecordOneByteOverTheLimitIsRefusedByBuilderAndBrokerAlike() {
        byte[] largest = new byte[Limits.MAX_RECORD_BYTES];
        BatchBuilder builder = new BatchBuilder();
        builder.append(null, largest, List.of());

        assertThatThrownBy(() -> builder.append(new byte[1], largest, List.of()))
                .hasMessageContaining("4MiB");
        ByteBuffer unharmed = builder.build();
        RecordBatch.stamp(unharmed, 1, 0);
        RecordBatch.validate(unharmed);

        ByteBuffer foreign = MemoryRecords.withRecords(
                        CompressedBatchTest.kafkas(Compression.NONE), new SimpleRecord(new byte[1], largest))
                .buffer();
        assertThatThrownBy(() -> RecordBatch.validate(foreign)).hasMessageContaining("4MiB");
    }

    @Test
    void sequencesWrapToZero() {
        assertThat(RecordBatch.nextSequence(Integer.MAX_VALUE, 1)).isZero();
        assertThat(RecordBatch.nextSequence(Integer.MAX_VALUE - 1, 5)).isEqualTo(3);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void keysGoToTheShardsThatKafkaWouldChoose(long seed) {
        Random random = new Random(seed);
        for (int length = 0; length < 70; length++) {
            byte[] key = new byte[length];
            random.nextBytes(key);
            int shards = random.nextInt(1, Limits.MAX_SHARDS + 1);

            assertThat(Partitioner.shard(key, shards)).isEqualTo(Utils.toPositive(Utils.murmur2(key)) % shards);
        }
    }

    private static List<Content> randomRecords(Random random) {
        return Stream.generate(() -> new Content(
                        wrap(randomBytes(random)),
                        wrap(randomBytes(random)),
                        Stream.generate(() -> new Header(
                                        "größe🙂".substring(0, random.nextBoolean() ? 7 : random.nextInt(5)),
                                        randomBytes(random)))
                                .limit(random.nextInt(3))
                                .toList()))
                .limit(random.nextInt(1, 150))
                .toList();
    }

    /** Null, empty, and lengths on both sides of where a varint grows. Half of each is zeros, to be compressed. */
    private static byte[] randomBytes(Random random) {
        int[] lengths = {-1, 0, 1, 7, 63, 64, 100, 8_191, 8_192};
        int length = lengths[random.nextInt(lengths.length)];
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        Arrays.fill(bytes, length / 2, length, (byte) 0);
        return bytes;
    }

    private static ByteBuffer encode(List<Content> records) {
        BatchBuilder builder = new BatchBuilder();
        records.forEach(record -> builder.append(
                Utils.toNullableArray(record.key()), Utils.toNullableArray(record.value()), record.headers()));
        return builder.build();
    }

    private static List<Content> decode(RecordCursor cursor) {
        List<Content> records = new ArrayList<>();
        while (cursor.next()) {
            records.add(new Content(
                    cursor.keyLength() < 0
                            ? null
                            : ByteBuffer.wrap(cursor.array(), cursor.keyOffset(), cursor.keyLength()),
                    cursor.valueLength() < 0
                            ? null
                            : ByteBuffer.wrap(cursor.array(), cursor.valueOffset(), cursor.valueLength()),
                    cursor.headers()));
        }
        return records;
    }

    private static ByteBuffer wrap(byte[] bytes) {
        return bytes == null ? null : ByteBuffer.wrap(bytes);
    }
}
