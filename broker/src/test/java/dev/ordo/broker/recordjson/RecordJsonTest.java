package dev.ordo.broker.recordjson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.protocol.Header;
import dev.ordo.protocol.ProblemException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RecordJsonTest {
    private static final List<String> PIECES = List.of(
            "a",
            "plain words",
            "é",
            "😀",
            "\"",
            "\\",
            "\n",
            "\r",
            "\0",
            " ",
            "1",
            "1.50",
            "null",
            "{\"a\": [1]}",
            "\"s\"",
            "\uFEFF");

    @ParameterizedTest
    @EnumSource(Encoding.class)
    void whatIsWrittenReadsBackAsTheSameBytes(Encoding encoding) throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 2_000; i++) {
            RecordFields record = new RecordFields();
            record.key().set(bytes(random));
            record.value().set(bytes(random));
            for (int headers = random.nextInt(3); headers > 0; headers--) {
                record.headers().add(new Header(PIECES.get(random.nextInt(PIECES.size())), bytes(random)));
            }
            String line = write(record, encoding);

            RecordFields back = read(RecordReader.IGNORING_POSITION, line);

            assertThat(line).doesNotContain("\n", "\r");
            assertThat(back.key().toArray()).as(line).isEqualTo(record.key().toArray());
            assertThat(back.value().toArray()).as(line).isEqualTo(record.value().toArray());
            assertThat(back.headers()).as(line).isEqualTo(record.headers());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"a": 10.50} | "value_json":{"a": 10.50}}
            12           | "value_json":12}
            ` 12`        | "value":" 12"}
            1 2          | "value":"1 2"}
            {"a":        | "value":"{\\"a\\":"}
            """)
    void onlyExactlyOneJsonValueIsShownAsJson(String value, String shown) throws IOException {
        RecordFields record = new RecordFields();
        record.value().set(value.getBytes(UTF_8));
        assertThat(write(record, Encoding.JSON)).endsWith(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"value":"\\ud800"}                   | lone surrogate
            {"value":"a","value_json":1}          | both 'value' and 'value_json'
            {"key":"a","key":"b","value":""}      | 'key' is repeated
            {"key":7,"value":""}                  | 'key' must be a string
            {"key":"a"}                           | "value": null
            {"value_base64":"a b"}                | not base64
            {"vaule":""}                          | unknown field 'vaule'
            {"value":"","offset":1}               | 'offset'
            {"value":"","headers":{"a":"b"}}      | 'headers' must be a list
            {"value":"","headers":[{"value":""}]} | 'headers' must be a list
            {"value":"open                        | malformed JSON
            {"value_json":"open\\                 | malformed JSON
            {"value_json":[1,]}                   | malformed JSON at column 18
            "text"                                | must be an object
            """)
    void aBadRecordNamesItsCause(String json, String cause) {
        assertThatThrownBy(() -> read(RecordReader.STRICT, json))
                .isInstanceOf(ProblemException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"in":{"id":"no"},"id":"\\u00e9"} | é
            {"id": 1.50 , "z": 1}             | 1.50
            {"id":true}                       | true
            {"id":null}                       |
            """)
    void aKeyComesFromATopLevelField(String json, String key) {
        byte[] text = json.getBytes(UTF_8);
        RecordFields record = new RecordFields();
        new ValueReader("id").read(text, 0, text.length, record);
        assertThat(record.key().toArray()).isEqualTo(key == null ? null : key.getBytes(UTF_8));
        assertThat(record.value().toArray()).isEqualTo(text);
    }

    private static byte[] bytes(Random random) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int pieces = random.nextInt(4); pieces > 0; pieces--) {
            bytes.writeBytes(PIECES.get(random.nextInt(PIECES.size())).getBytes(UTF_8));
        }
        if (random.nextInt(8) == 0) {
            bytes.write(random.nextInt(256));
        }
        return random.nextInt(8) == 0 ? null : bytes.toByteArray();
    }

    private static String write(RecordFields record, Encoding encoding) {
        RecordWriter writer = new RecordWriter(encoding);
        writer.write(3, 57, 1_000, record);
        return new String(writer.array(), 0, writer.size(), UTF_8);
    }

    /** From the middle of an array, as a line of a file is. */
    private static RecordFields read(RecordReader reader, String json) {
        byte[] text = ("###" + json + "\"}#").getBytes(UTF_8);
        RecordFields record = new RecordFields();
        reader.read(text, 3, text.length - 6, record);
        return record;
    }
}
