package dev.ordo.broker.http.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.params.provider.MethodSource;

class CursorFuzzTest {
    private static final String TOPIC = "orders";

    static Stream<byte[]> cursor() {
        byte[] bytes = Base64.getUrlDecoder().decode(new Cursor(new UUID(1, 2), 0, new long[] {300, 5}).toText(TOPIC));
        return Stream.of(Arrays.copyOf(bytes, bytes.length - Integer.BYTES));
    }

    @MethodSource
    @FuzzTest
    void cursor(byte[] input) {
        CRC32C crc = new CRC32C();
        crc.update(input);
        crc.update(TOPIC.getBytes(ISO_8859_1));
        ByteBuffer signed =
                ByteBuffer.allocate(input.length + Integer.BYTES).put(input).putInt((int) crc.getValue());

        parse(Base64.getUrlEncoder().encodeToString(signed.array()));
        parse(new String(input, ISO_8859_1));
    }

    private static void parse(String text) {
        Cursor cursor;
        try {
            cursor = Cursor.parse(text, TOPIC);
        } catch (ProblemException refused) {
            assertThat(refused.problem().code()).isEqualTo(ErrorCode.INVALID_REQUEST);
            return;
        }
        assertThat(cursor.offset(cursor.turn())).isNotNegative();
        assertThat(Cursor.parse(cursor.toText(TOPIC), TOPIC).toText(TOPIC)).isEqualTo(cursor.toText(TOPIC));
    }
}
