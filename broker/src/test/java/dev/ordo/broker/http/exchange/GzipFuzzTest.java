package dev.ordo.broker.http.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.ordo.broker.http.Wire;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class GzipFuzzTest {
    static Stream<byte[]> gzipBody() throws IOException {
        return Stream.of(Wire.gzip(""), Wire.gzip("a line\n".repeat(99)));
    }

    /** The input is tried as gzip, which must end or be refused, and as text, which must come back from two members. */
    @MethodSource
    @FuzzTest
    void gzipBody(byte[] input) throws IOException {
        try {
            expand(input);
        } catch (ProblemException refused) {
            assertThat(refused.problem().code()).isEqualTo(ErrorCode.INVALID_REQUEST);
        }
        String text = new String(input, StandardCharsets.ISO_8859_1);
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        members.writeBytes(Wire.gzip(text.substring(0, text.length() / 2)));
        members.writeBytes(Wire.gzip(text.substring(text.length() / 2)));
        assertThat(expand(members.toByteArray())).isEqualTo(text);
    }

    private static String expand(byte[] packed) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        byte[] window = new byte[7];
        try (Gzip gzip = new Gzip(packed, packed.length)) {
            while (gzip.hasMore()) {
                all.write(window, 0, gzip.expand(window, 0));
            }
        }
        return all.toString(StandardCharsets.UTF_8);
    }
}
