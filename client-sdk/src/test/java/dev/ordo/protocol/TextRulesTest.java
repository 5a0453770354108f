package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextRulesTest {
    @ParameterizedTest
    @CsvSource({"500ms,500", "30s,30000", "90s,90000", "5m,300000", "2h,7200000", "7d,604800000", "0s,0"})
    void durationsGoBothWays(String text, long millis) {
        assertThat(Units.parseDuration(text)).isEqualTo(Duration.ofMillis(millis));
        assertThat(Units.formatDuration(Duration.ofMillis(millis))).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "1000,1000", "64KiB,65536", "10GiB,10737418240"})
    void sizesGoBothWays(String text, long bytes) {
        assertThat(Units.parseSize(text)).isEqualTo(bytes);
        assertThat(Units.formatSize(bytes)).isEqualTo(text);
    }

    @Test
    void aTimeIsRfc3339OrMilliseconds() {
        assertThat(Units.parseTime("1970-01-01T01:00:01.5+01:00"))
                .isEqualTo(Units.parseTime("1500"))
                .isEqualTo(1_500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1s", "1.5s", "5 s", "999999999999999999d", "999999999999999999TiB", "yesterday"})
    void badQuantitiesAreShownTheForm(String text) {
        assertThatThrownBy(() -> Units.parseDuration(text)).hasMessageContaining("like 500ms");
        assertThatThrownBy(() -> Units.parseSize(text)).hasMessageContaining("like 64KiB");
        assertThatThrownBy(() -> Units.parseTime(text)).hasMessageContaining("epoch milliseconds");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "-a", "a/b", "a b", "a?x", "é", "a\n"})
    void aTopicNameCannotBreakOutOfAPath(String name) {
        assertThatThrownBy(() -> TopicNames.check(name)).hasMessageContaining("is not a topic name");
    }

    @Test
    void aTopicNameHasAtMost200Characters() {
        assertThat(TopicNames.check("a".repeat(200))).hasSize(200);
        assertThatThrownBy(() -> TopicNames.check("a".repeat(201))).hasMessageContaining("at most 200");
    }

    @Test
    void utf8IsWhatSurvivesTheJdksDecoder() {
        int[] edges = {0x41, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5};
        for (int combination = 0; combination < 1 << 16; combination++) {
            byte[] bytes = new byte[4];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) edges[(combination >> (4 * i)) & 15];
            }
            assertThat(Utf8.isValid(bytes, 0, 4))
                    .as("combination %x", combination)
                    .isEqualTo(Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes));
        }
    }
}
