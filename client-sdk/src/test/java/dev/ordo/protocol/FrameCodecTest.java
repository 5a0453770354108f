package dev.ordo.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrameCodecTest {
    private static final LogId LOG = new LogId(new UUID(1, 2), 3);
    private static final ByteBuffer BYTES = ByteBuffer.wrap(new byte[] {9, 1, 2, 3, 9}, 1, 3);

    static List<Message> messages() {
        return List.of(
                new Message.Hello(1, new UUID(5, 6), 7),
                new Message.Heartbeat(),
                new Message.Member(4, "https://four.test:7400"),
                new Message.Leader(LOG, 2, "http://bücher.test:7400"),
                new Message.Failed(Problem.of(ErrorCode.OFFSET_BEYOND_TAIL, "too far")
                        .withOutcome(Outcome.NOT_WRITTEN)
                        .with("next_offset", 5L)),
                new Message.Register(LOG),
                new Message.Registered(1L << 40),
                new Message.Append(LOG, BYTES),
                new Message.Append(LOG, BYTES, AppendTerms.independent(4L, 5L, new IdempotencyKey(6, 7, 8))),
                new Message.Append(LOG, BYTES, AppendTerms.pipelined(0L)),
                new Message.Appended(1L << 40, 12, true, false),
                new Message.Appended(1L << 40, 12, false, true),
                new Message.Fence(LOG, 4, 5, false, null),
                new Message.Fence(LOG, 4, 5, true, 6L),
                new Message.Epoch(4, 5),
                new Message.Trim(LOG, 4),
                new Message.Tail(LOG),
                new Message.Bounds(4, 5, 6),
                new Message.Locate(LOG, 12),
                new Message.Located(4),
                new Message.Fetch(LOG, 4, 5, 6, true),
                new Message.Records(9, List.of(new Span(1, 2, 3, BYTES), new Span(3, 4, 5, BYTES))),
                new Message.Subscribe(LOG, 4, 5),
                new Message.Credit(6),
                new Message.Unsubscribe(),
                new Message.Coordinate(
                        LOG.topicId(), new GroupCall.Commit(new Membership("g", "m", 4), 5, Map.of(6, 7L))),
                new Message.Coordinate(
                        LOG.topicId(),
                        new GroupCall.Reset("g", ResetTo.offset(4).inShard(5), true)),
                new Message.Assigned(4, List.of(5, 6), Map.of(5, 7L)),
                new Message.Renewed(Message.Renewed.Standing.DUE),
                new Message.Done(),
                new Message.Order(new UUID(1, 2), 3, 40, 500, 39),
                new Message.Ordered(30, 10, 700, 8_000, true),
                new Message.Moved(List.of(new OffsetMove(4, null, 5))),
                new Message.Groups(List.of(new GroupStatus("g", List.of("m"), 4L, false, null))));
    }

    @Test
    void everyKindOfMessageSurvivesSharingABuffer() {
        ByteBuffer in = encode(messages());

        for (Message message : messages()) {
            assertThat(FrameCodec.read(in)).isEqualTo(new Frame(-7, message));
        }
        assertThat(in.hasRemaining()).isFalse();
        assertThat(messages().stream().<Class<?>>map(Message::getClass).distinct())
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(Message.class.getDeclaredClasses())
                        .filter(Class::isRecord)
                        .toList());
    }

    @Test
    void aTermThatIsUnknownOrNegativeNeverMakesAPlainAppend() {
        Message append = new Message.Append(LOG, BYTES, AppendTerms.independent(4L, null, null));
        int flags = 29;

        assertThatThrownBy(() -> FrameCodec.read(encode(List.of(append)).put(flags, (byte) 0x13)))
                .hasMessageContaining("unknown term");
        assertThatThrownBy(() -> FrameCodec.read(encode(List.of(append)).putLong(flags + 1, -1)))
                .hasMessageContaining("'if.next_offset' must be 0 or more");
    }

    @ParameterizedTest
    @MethodSource("messages")
    void aTruncatedFrameIsRefused(Message message) {
        ByteBuffer whole = encode(List.of(message));

        for (int length = 0; length < whole.limit(); length++) {
            ByteBuffer cut = whole.slice(0, length);
            assertThatThrownBy(() -> FrameCodec.read(cut)).isInstanceOf(ProblemException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, -1, 4, Integer.MAX_VALUE})
    void aFalseLengthIsRefusedInAFrameAndInASpan(int length) {
        Message records = new Message.Records(9, List.of(new Span(1, 2, 3, BYTES)));
        ByteBuffer frame = encode(List.of(records)).putInt(0, length);
        ByteBuffer span = encode(List.of(records));
        span.putInt(span.limit() - BYTES.remaining() - Integer.BYTES, length);

        assertThatThrownBy(() -> FrameCodec.read(frame)).hasMessageContaining("malformed frame");
        assertThatThrownBy(() -> FrameCodec.read(span)).hasMessageContaining("malformed frame");
    }

    @Test
    void anUnknownTypeIsNamed() {
        ByteBuffer frame = encode(List.of(new Message.Heartbeat())).put(4, (byte) 99);

        assertThatThrownBy(() -> FrameCodec.read(frame)).hasMessageContaining("99");
    }

    private static ByteBuffer encode(List<Message> messages) {
        ByteBuf out = Unpooled.buffer();
        messages.forEach(message -> FrameCodec.write(new Frame(-7, message), out));
        return ByteBuffer.wrap(ByteBufUtil.getBytes(out));
    }
}
