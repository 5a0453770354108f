package dev.ordo.broker.recordjson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonBufferTest {
    private static final int WIDTH = 19;

    private static String printed(JsonBuffer json) {
        return new String(json.array(), 0, json.size(), UTF_8);
    }

    /** At each place of two whole words and of the bytes after them, which are scanned by other code. */
    @Test
    void everyCharacterAtEveryPlaceIsPrintedAsJacksonReadsIt() throws IOException {
        ObjectMapper jackson = new ObjectMapper();
        IntStream wide = IntStream.of(0x2027, 0x2028, 0x2029, 0x202A, 0x20A8, 0xFFFF, 0x1F600);
        for (int character : IntStream.concat(IntStream.range(0, 0x100), wide).toArray()) {
            for (int place = 0; place < WIDTH; place++) {
                String text = "!".repeat(place) + Character.toString(character) + "]".repeat(WIDTH - 1 - place);
                byte[] framed = ("\"" + text + "\"").getBytes(UTF_8);
                JsonBuffer json = new JsonBuffer();

                assertThat(json.text(framed, 1, framed.length - 2)).isTrue();

                assertThat(jackson.readValue("\"" + printed(json) + "\"", String.class))
                        .isEqualTo(text);
                assertThat(printed(json)).doesNotContainPattern("\\R");
            }
        }
    }

    @Test
    void longTextThatIsAllEscapesIsPrintedWhole() {
        byte[] text = "\0\u2028\u0085".repeat(100).getBytes(UTF_8);
        JsonBuffer json = new JsonBuffer();
        json.text(text, 0, text.length);
        assertThat(printed(json)).isEqualTo("\\u0000\\u2028\\u0085".repeat(100));
    }

    @Test
    void aCharacterThatIsCutShortIsNoText() {
        byte[] text = "a long line\né€".getBytes(UTF_8);
        assertThat(new JsonBuffer().text(text, 0, text.length - 1)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 0, 9, 10, 999_999_999_999_999_999L, 1_000_000_000_000_000_000L, Long.MAX_VALUE})
    void numbersHaveAllTheirDigits(long number) {
        JsonBuffer json = new JsonBuffer();
        json.number(number);
        assertThat(printed(json)).isEqualTo(Long.toString(number));
    }
}
