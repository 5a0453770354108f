package dev.ordo.broker.http.append;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordBatch;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class BodyFuzzTest {
    static Stream<byte[]> appendBody() {
        return Stream.of(
                        """
                        {"records": [{"key": "a\\u00e9", "value_json": {"n": [1.5e3, "x"]}},
                        {"key_base64": "AA==", "value": null, "headers": [{"name": "h", "value_base64": "/w=="}]}],
                        "if": {"epoch": 3, "next_offset": 0}}""",
                        "[{\"id\": 7, \"a\": [true]}, {\"id\": \"é\\n\"}, 3, \"text\"]",
                        "{\"id\": null}\r\n\n{\"id\": {}}\n[")
                .map(body -> body.getBytes(UTF_8));
    }

    /** Under every option, a body is refused with an answer that can be sent, or becomes batches that a shard accepts. */
    @MethodSource
    @FuzzTest
    void appendBody(byte[] input) {
        parse(input, new AppendOptions(BodyFormat.LINES, null, null, false, Conditions.NONE, null));
        for (BodyFormat format : new BodyFormat[] {BodyFormat.JSON, BodyFormat.NDJSON}) {
            for (String keyField : new String[] {null, "id"}) {
                parse(input, new AppendOptions(format, null, keyField, false, Conditions.NONE, null));
                parse(input, new AppendOptions(format, null, keyField, true, Conditions.NONE, null));
            }
        }
    }

    private static void parse(byte[] body, AppendOptions options) {
        ShardBatches batches = new ShardBatches(1, body.length, null);
        SkippedValues skipped = new SkippedValues();
        try {
            new BodyParser(options, batches, skipped).parse(body, body.length);
        } catch (ProblemException refused) {
            assertThat(refused.problem().code()).isIn(ErrorCode.INVALID_REQUEST, ErrorCode.TOO_LARGE);
            assertThat(refused.problem().toJson()).isNotEmpty();
            return;
        }
        assertThat(Json.write(skipped.report())).isNotEmpty();
        ByteBuffer batch = batches.build(0);
        if (batch != null) {
            RecordBatch.stamp(batch, 1, 0);
            RecordBatch.validate(batch);
            assertThat(RecordBatch.count(batch, 0)).isEqualTo(batches.records());
        }
    }
}
