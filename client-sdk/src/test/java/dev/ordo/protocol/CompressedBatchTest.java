package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.github.luben.zstd.Zstd;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is peculiar to compressed batches. {@link RecordBatchTest} holds their layout against Kafka's. */
class CompressedBatchTest {
    private static final byte[] TEXT = "a line of text\n".repeat(100).getBytes(UTF_8);

    @ParameterizedTest
    @EnumSource(names = {"LZ4", "ZSTD"})
    void aBatchKnowsWhatItExpandsTo(Compression compression) {
        ByteBuffer batch = stamped(compression, TEXT, TEXT);

        assertThat(batch.remaining()).isLessThan(200);
        assertThat(RecordBatch.expandedSize(batch, 0))
                .isEqualTo(stamped(Compression.NONE, TEXT, TEXT).remaining());
        assertThat(RecordBatch.expandedSize(byKafka(compression, TEXT), 0))
                .isEqualTo(RecordBatch.HEADER_BYTES + CompressedBatch.MAX_EXPANDED_BYTES);
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4", "ZSTD"})
    void whatIsTinyRandomOrHugeGoesAsItIs(Compression compression) {
        byte[] random = new byte[300_000];
        new Random(1).nextBytes(random);
        byte[] largest = new byte[Limits.MAX_RECORD_BYTES];

        assertThat(List.of(new byte[][] {new byte[100]}, new byte[][] {random}, new byte[][] {largest, largest}))
                .allMatch(values -> stamped(compression, values).equals(stamped(Compression.NONE, values)));
        ByteBuffer oneRecord = stamped(compression, largest);
        assertThat(RecordBatch.isCompressed(oneRecord, 0)).isTrue();
        RecordBatch.validate(oneRecord);
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4", "ZSTD"})
    void aBatchThatExpandsPastTheLimitIsRefused(Compression compression) {
        byte[][] values = Stream.generate(() -> new byte[1 << 20]).limit(6).toArray(byte[][]::new);

        Problem problem = catchThrowableOfType(
                        ProblemException.class, () -> RecordBatch.validate(byKafka(compression, values)))
                .problem();

        assertThat(problem.code()).isEqualTo(ErrorCode.TOO_LARGE);
        assertThat(problem.detail()).contains("5MiB");
    }

    @Test
    void aBatchMayNotDeclareLessThanItExpandsTo() {
        ByteBuffer plain = stamped(Compression.NONE, TEXT);
        byte[] bytes = new byte[plain.limit()];
        plain.get(0, bytes);
        // The first frame declares its own size truly, and a reader would take that for the whole.
        byte[] first = Zstd.compress(Arrays.copyOfRange(bytes, RecordBatch.HEADER_BYTES, 100));
        byte[] second = Zstd.compress(Arrays.copyOfRange(bytes, 100, plain.limit()));
        plain.position(RecordBatch.HEADER_BYTES).put(first).put(second).flip();
        RecordBatch.markCompressed(plain, 4);
        RecordBatch.stamp(plain, 1, 0);

        assertThatThrownBy(() -> RecordBatch.validate(plain)).hasMessageContaining("declare");
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4", "ZSTD"})
    void aBatchThatIsCutShortOrAlteredIsRefusedOrCanBeRead(Compression compression) {
        int size = stamped(compression, TEXT, TEXT).limit();
        Random random = new Random(2);
        for (int at = RecordBatch.HEADER_BYTES; at < size; at++) {
            ByteBuffer cut = stamped(compression, TEXT, TEXT).limit(at);
            RecordBatch.markCompressed(cut, RecordBatch.attributes(cut, 0));
            RecordBatch.stamp(cut, 1, 0);
            assertThatThrownBy(() -> RecordBatch.validate(cut)).hasMessageContaining("malformed");

            ByteBuffer altered = stamped(compression, TEXT, TEXT).put(at, (byte) random.nextInt());
            RecordBatch.stamp(altered, 1, 0);
            ProtocolFuzzTest.assertRefusedOrReadable(altered);
        }
    }

    @Test
    void aCursorExpandsNoBatchThatItSkips() {
        ByteBuffer ruined = stamped(Compression.LZ4, TEXT, TEXT).putInt(RecordBatch.HEADER_BYTES, 0);
        ByteBuffer batches = ByteBuffer.allocate(1_000)
                .put(ruined)
                .put(stamped(Compression.ZSTD, TEXT))
                .flip();
        RecordCursor cursor = new RecordCursor(new Span(10, 3, 0, batches));

        cursor.skipTo(12);

        assertThat(cursor.next()).isTrue();
        assertThat(cursor.valueLength()).isEqualTo(TEXT.length);
    }

    static ByteBuffer stamped(Compression compression, byte[]... values) {
        BatchBuilder builder = new BatchBuilder();
        Stream.of(values).forEach(value -> builder.append(null, value, List.of()));
        ByteBuffer batch = builder.build();
        CompressedBatch.compress(batch, compression);
        RecordBatch.stamp(batch, 1, 0);
        return batch;
    }

    static ByteBuffer byKafka(Compression compression, byte[]... values) {
        return MemoryRecords.withRecords(
                        kafkas(compression),
                        Stream.of(values).map(SimpleRecord::new).toArray(SimpleRecord[]::new))
                .buffer();
    }

    static org.apache.kafka.common.compress.Compression kafkas(Compression compression) {
        return org.apache.kafka.common.compress.Compression.of(
                        compression.name().toLowerCase(Locale.ROOT))
                .build();
    }
}
