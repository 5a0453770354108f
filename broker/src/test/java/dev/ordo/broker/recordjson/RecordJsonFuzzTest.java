package dev.ordo.broker.recordjson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.ordo.protocol.Header;
import dev.ordo.protocol.ProblemException;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class RecordJsonFuzzTest {
    static Stream<byte[]> recordJson() {
        return Stream.of(
                        "{\"offset\": 1, \"key\": \"\\ud83d\\ude00\", \"value_json\": {\"n\": [1, \"x\"]}}",
                        "{\"value_base64\": \"/w==\", \"headers\": [{\"name\": \"h\", \"value\": null}]}")
                .map(text -> text.getBytes(UTF_8));
    }

    /** The input is tried as a record's JSON, and as a record's bytes. What is printed must read back unchanged. */
    @MethodSource
    @FuzzTest
    void recordJson(byte[] input) throws IOException {
        RecordFields record = new RecordFields();
        try {
            RecordReader.IGNORING_POSITION.read(input, 0, input.length, record);
        } catch (ProblemException refused) {
            record.clear();
            record.key().set(input);
            record.value().set(input);
            record.headers().add(new Header("h", input));
        }
        for (Encoding encoding : Encoding.values()) {
            byte[] printed = print(record, encoding);
            RecordFields again = new RecordFields();
            RecordReader.IGNORING_POSITION.read(printed, 0, printed.length, again);
            assertThat(again.key().toArray()).isEqualTo(record.key().toArray());
            assertThat(again.value().toArray()).isEqualTo(record.value().toArray());
            assertThat(again.headers()).isEqualTo(record.headers());
        }
    }

    private static byte[] print(RecordFields record, Encoding encoding) {
        RecordWriter writer = new RecordWriter(encoding);
        writer.write(0, 1, 2, record);
        return Arrays.copyOf(writer.array(), writer.size());
    }
}
