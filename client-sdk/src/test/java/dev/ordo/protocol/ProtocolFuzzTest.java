package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever arrives on a stream is either refused with a problem, or means the same when it is written again. */
class ProtocolFuzzTest {
    static Stream<byte[]> recordBatch() {
        BatchBuilder builder = new BatchBuilder();
        builder.append(null, "value".getBytes(UTF_8), List.of());
        builder.append("key".getBytes(UTF_8), null, List.of(new Header("é", new byte[1]), new Header("b", null)));
        byte[] text = "a line of text\n".repeat(50).getBytes(UTF_8);
        Stream<ByteBuffer> compressed = Stream.of(Compression.LZ4, Compression.ZSTD)
                .flatMap(codec -> Stream.of(
                        CompressedBatchTest.stamped(codec, text, text), CompressedBatchTest.byKafka(codec, text)));
        return Stream.concat(Stream.of(builder.build()), compressed)
                .map(batch -> ByteBufUtil.getBytes(Unpooled.wrappedBuffer(batch)));
    }

    @MethodSource
    @FuzzTest
    void recordBatch(byte[] input) {
        assertRefusedOrReadable(withLengthAndChecksum(input));
    }

    static void assertRefusedOrReadable(ByteBuffer batch) {
        try {
            RecordBatch.validate(batch);
        } catch (ProblemException refused) {
            assertThat(refused.problem().code()).isIn(ErrorCode.INVALID_REQUEST, ErrorCode.TOO_LARGE);
            return;
        }
        // No producer may store what a reader cannot decode.
        int count = RecordBatch.count(batch, 0);
        RecordCursor records = new RecordCursor(new Span(0, count, 0, batch));
        while (records.next()) {
            assertThat(records.headers()).hasSize(records.headerCount());
            assertThat(records.valueOffset() + records.valueLength())
                    .isLessThanOrEqualTo(records.array().length)
                    .isLessThanOrEqualTo(RecordBatch.expandedSize(batch, 0));
        }
        assertThat(records.offset()).isEqualTo(count - 1);
    }

    static Stream<byte[]> streamFrames() {
        return FrameCodecTest.messages().stream().map(message -> encode(new Frame(1, message)));
    }

    @MethodSource
    @FuzzTest
    void streamFrames(byte[] input) {
        for (ByteBuffer in = ByteBuffer.wrap(input); in.hasRemaining(); ) {
            Frame frame;
            try {
                frame = FrameCodec.read(in);
            } catch (ProblemException refused) {
                assertThat(refused.problem().code()).isEqualTo(ErrorCode.INVALID_REQUEST);
                return;
            }
            Frame again = FrameCodec.read(ByteBuffer.wrap(encode(frame)));
            if (!(frame.message() instanceof Message.Failed)) { // Its JSON may hold numbers that a double rounds.
                assertThat(again).isEqualTo(frame);
            }
        }
    }

    static Stream<byte[]> topicPatch() {
        return Stream.of("""
                {"shards": 2, "retention": {"max_age": "7d", "max_bytes": null}, "batch": null, "idempotency_window": "5m"}
                """.getBytes(UTF_8));
    }

    @MethodSource
    @FuzzTest
    void topicPatch(byte[] input) {
        TopicPatch patch;
        try {
            patch = TopicPatch.fromJson(input);
        } catch (ProblemException refused) {
            assertThat(refused.problem().code()).isEqualTo(ErrorCode.INVALID_REQUEST);
            return;
        }
        TopicSettings once = patch.applyTo(new TopicSettings(
                Ordering.GLOBAL, 1, 3, new TopicSettings.Batch(1, 2, 3), new Retention(null, 4L), null));
        assertThat(TopicPatch.fromJson(patch.toJson()).applyTo(once)).isEqualTo(once);
    }

    private static ByteBuffer withLengthAndChecksum(byte[] input) {
        ByteBuffer batch = ByteBuffer.wrap(Arrays.copyOf(input, input.length));
        if (input.length >= RecordBatch.HEADER_BYTES && input[0] == 0) {
            CRC32C crc = new CRC32C();
            crc.update(input, 21, input.length - 21);
            batch.putInt(8, input.length - 12).putInt(17, (int) crc.getValue());
        }
        return batch;
    }

    private static byte[] encode(Frame frame) {
        ByteBuf out = Unpooled.buffer();
        FrameCodec.write(frame, out);
        return ByteBufUtil.getBytes(out);
    }
}
