package dev.ordo.broker.recordjson;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinesTest {
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";
    private static final int LIMIT = 1 << 20;

    @Test
    void linesEndWithLfOrCrLfOrTheInput() {
        assertThat(linesOf("a\nb\r\n\n\r\nc\rd")).containsExactly("a", "b", "", "", "c\rd");
        assertThat(linesOf("a\n")).containsExactly("a");
        assertThat(linesOf("")).isEmpty();
    }

    @Test
    void onlyALeadingByteOrderMarkIsDropped() {
        assertThat(linesOf(BYTE_ORDER_MARK + "a\n" + BYTE_ORDER_MARK + "b"))
                .containsExactly("a", BYTE_ORDER_MARK + "b");
        assertThat(linesOf(BYTE_ORDER_MARK)).isEmpty();
    }

    @Test
    void utf16IsNamed() {
        assertThatThrownBy(() -> readAll(new ByteArrayInputStream("a\nb\n".getBytes(UTF_16))))
                .hasMessageContaining("UTF-16");
    }

    @Test
    void linesThatAllEndWithCrAloneAreNotTakenForOne() {
        assertThatThrownBy(() -> linesOf("a\rb\r")).hasMessageContaining("CR alone");
        assertThat(linesOf("10%\r50%\r100%\n")).containsExactly("10%\r50%\r100%");
        assertThat(linesOf("a\rb")).containsExactly("a\rb");
    }

    @Test
    void aLineMayFillTheLimitButNotPassIt() {
        String longest = "x".repeat(LIMIT);

        assertThat(linesOf(BYTE_ORDER_MARK + longest + "\r\ny")).containsExactly(longest, "y");
        assertThatThrownBy(() -> linesOf(longest + "x\n")).hasMessageContaining("longer than 1MiB");
    }

    @ParameterizedTest(name = "{0} bytes")
    @ValueSource(ints = {LIMIT + 1, 2 * LIMIT, 5 * LIMIT})
    void theLinesAfterOneThatIsTooLongCanBeRead(int length) {
        byte[] text = ("x".repeat(length) + "\nb\nc").getBytes(ISO_8859_1);
        Lines lines = new Lines(new ByteArrayInputStream(text), LIMIT);

        assertThat(lines.next()).isTrue();
        assertThatThrownBy(lines::requireWhole).hasMessageContaining("longer than");
        assertThat(readAll(lines)).containsExactly("b", "c");
    }

    @Test
    void aLineThatNeverEndsIsRefused() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }

            @Override
            public int read(byte[] into, int from, int count) {
                return count;
            }
        };

        assertThatThrownBy(() -> readAll(endless)).hasMessageContaining("longer than");
    }

    @Test
    void aWholeLineIsGivenWithoutWaitingForMore() {
        InputStream typed = new ByteArrayInputStream(new byte[] {'a', '\n'}) {
            @Override
            public synchronized int read(byte[] into, int from, int count) {
                assertThat(available()).as("a terminal would block here").isPositive();
                return super.read(into, from, count);
            }
        };

        assertThat(new Lines(typed, LIMIT).next()).isTrue();
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void anyBytesSurviveHoweverReadsAreCut(int seed) {
        Random random = new Random(seed);
        List<String> lines = new ArrayList<>(List.of("first"));
        StringBuilder text = new StringBuilder("first\n");
        for (int i = 0; i < 300; i++) {
            byte[] bytes = new byte[random.nextInt(1 << random.nextInt(19))];
            random.nextBytes(bytes);
            String line = new String(bytes, ISO_8859_1).replace('\n', ' ') + ".";
            lines.add(line);
            text.append(line).append(random.nextBoolean() ? "\n" : "\r\n");
        }
        InputStream choppy = new ByteArrayInputStream(text.toString().getBytes(ISO_8859_1)) {
            @Override
            public synchronized int read(byte[] into, int from, int count) {
                return super.read(into, from, Math.min(count, 1 + random.nextInt(1 << random.nextInt(18))));
            }
        };

        assertThat(readAll(choppy)).isEqualTo(lines);
    }

    private static List<String> linesOf(String bytes) {
        byte[] text = bytes.getBytes(ISO_8859_1);
        List<String> streamed = readAll(new ByteArrayInputStream(text));
        assertThat(readAll(new Lines(Arrays.copyOf(text, text.length + 9), text.length)))
                .as("the same text in an array")
                .isEqualTo(streamed);
        return streamed;
    }

    private static List<String> readAll(InputStream in) {
        return readAll(new Lines(in, LIMIT));
    }

    private static List<String> readAll(Lines lines) {
        List<String> all = new ArrayList<>();
        while (lines.next()) {
            lines.requireWhole();
            all.add(new String(lines.array(), lines.start(), lines.length(), ISO_8859_1));
        }
        return all;
    }
}
