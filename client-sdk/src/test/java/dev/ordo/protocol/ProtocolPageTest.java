package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** People write clients from docs/protocol.md, so what it shows must be what the code does. */
class ProtocolPageTest {
    private static String page;

    @BeforeAll
    static void read() throws IOException {
        page = Files.readString(Path.of("../docs/protocol.md"));
    }

    @Test
    void theExampleHasTheBytesOfItsStory() {
        LogId log = new LogId(UUID.fromString("11111111-2222-3333-4444-555555555555"), 0);
        long time = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();
        BatchBuilder builder = new BatchBuilder();
        builder.append(bytes("acct-7"), bytes("+10"), List.of(new Header("by", bytes("amy"))));
        builder.append(null, bytes("ok"), List.of());
        ByteBuffer batch = builder.build();
        AppendTerms terms = AppendTerms.independent(0L, null, IdempotencyKey.of("transfer-8812", List.of(batch)));
        RecordBatch.stamp(batch, 1, 0);

        String example = page.split("```hex\n", -1)[1].split("```", -1)[0].replaceAll("#.*|\\s", "");

        assertThat(example.substring(1).split("[<>]", -1))
                .containsExactly(
                        hex(0, new Message.Hello(1, UUID.fromString("aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee"), 2)),
                        hex(1, new Message.Register(log)),
                        hex(1, new Message.Registered(1)),
                        hex(2, new Message.Append(log, batch, terms)),
                        hex(2, new Message.Appended(0, time, false, false)),
                        hex(3, new Message.Fetch(log, 0, 1 << 20, 0, true)),
                        hex(3, new Message.Records(2, List.of(new Span(0, 2, time, batch)))),
                        hex(4, new Message.Fence(log, 1, 2, false, null)),
                        hex(4, new Message.Epoch(1, 2)),
                        hex(5, new Message.Trim(log, 1)),
                        hex(5, new Message.Bounds(1, 2, 1)));
    }

    @Test
    void everyMessageIsListedWithItsType() {
        for (Message message : FrameCodecTest.messages()) {
            int type = Integer.parseInt(hex(0, message).substring(8, 10), 16);
            assertThat(page)
                    .contains("| %d | `%s`".formatted(type, message.getClass().getSimpleName()));
        }
    }

    @Test
    void theKeysGoToTheShardsThatItNames() {
        Object[] shards = Stream.of("acct-7", "Zoë", "")
                .map(key -> Partitioner.shard(bytes(key), 12))
                .toArray();

        assertThat(page).contains("`acct-7` goes to %d, `Zoë` to %d, and the empty key to %d".formatted(shards));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private static String hex(int id, Message message) {
        ByteBuf out = Unpooled.buffer();
        FrameCodec.write(new Frame(id, message), out);
        return ByteBufUtil.hexDump(out);
    }
}
