package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
    @Test
    void settingsTakeAnyLetterCaseAndSizesWithUnits() {
        assertThat(
                        settings(
                                "{\"ordering\": \"Sharded\", \"shards\": 12, \"batch\": {\"max_bytes\": \"1MiB\", \"linger_ms\": 2}}"))
                .isEqualTo(new TopicSettings(Ordering.SHARDED, 12, null, new TopicSettings.Batch(2, null, 1 << 20)));
        assertThat(settings("{\"batch\": {\"max_bytes\": 4096}}").batch().maxBytes())
                .isEqualTo(4_096);
        assertThat(settings("")).isEqualTo(new TopicSettings(null, null, null, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"shard": 3}                       | unknown field 'shard'; the fields here are batch, idempotency_window, ordering, replicas, retention, shards
            {"batch": {"linger": 3}}           | unknown field 'batch.linger'
            {"shards": "3"}                    | 'shards' must be a whole number
            {"shards": 1.5}                    | 'shards' must be a whole number
            {"shards": 99999999999}            | 'shards' is out of range
            {"ordering": "total"}              | 'ordering' must be one of global, sharded
            {"ordering": 0}                    | 'ordering' must be one of global, sharded
            {"batch": 3}                       | 'batch' must be an object
            {"batch": {"max_bytes": "1MB"}}    | 'batch.max_bytes': '1MB' is not a size
            {"batch": {"max_bytes": "9GiB"}}   | 'batch.max_bytes': 9GiB is too large
            {"retention": {"max_age": 7}}      | 'retention.max_age': '7' is not a duration
            {"retention": {"max_bytes": -1}}   | 'retention.max_bytes': '-1' is not a size
            {"retention": "7d"}                | 'retention' must be an object
            {"shards": 1, "shards": 2}         | Duplicate field 'shards'
            {"shards": 1                       | not valid JSON at line 1
            {} {}                              | one JSON object
            []                                 | one JSON object
            null                               | one JSON object
            """)
    void aBadRequestNamesItsFieldAndNothingOfJackson(String body, String expected) {
        assertThatThrownBy(() -> settings(body))
                .isInstanceOf(ProblemException.class)
                .hasMessageContaining(expected)
                .hasMessageNotContainingAny("jackson", "Source", "dev.ordo");
    }

    @Test
    void aPatchSaysNullOnlyWhereItResets() {
        TopicPatch patch = TopicPatch.of(settings("{\"retention\": {\"max_age\": \"48h\"}}"))
                .reset("retention.max_bytes")
                .reset("batch")
                .reset("batch.linger_ms");

        assertThat(patch).hasToString("{\"retention\":{\"max_age\":\"2d\",\"max_bytes\":null},\"batch\":null}");
        assertThatThrownBy(() -> patch.reset("retention.age")).hasMessageContaining("unknown field 'retention.age'");
    }

    @Test
    void aProblemIsFlatAndInSnakeCase() {
        Problem problem = Problem.of(ErrorCode.TOO_LARGE, "split it")
                .withOutcome(Outcome.NOT_WRITTEN)
                .with("limit", 4);

        assertThat(new String(problem.toJson(), UTF_8))
                .isEqualTo("{\"title\":\"too large\",\"status\":413,\"code\":\"too_large\",\"detail\":\"split it\","
                        + "\"retriable\":false,\"outcome\":\"not_written\",\"limit\":4}");
    }

    @Test
    void whatOnlyANewerBrokerKnowsIsReadCautiously() {
        Problem problem = Problem.fromJson(
                "{\"code\": \"new\", \"detail\": \"?\", \"outcome\": \"newer\", \"x\": 1}".getBytes(UTF_8));

        assertThat(problem).isEqualTo(new Problem(ErrorCode.INTERNAL, "?", Outcome.UNKNOWN, Map.of("x", 1L)));
    }

    private static TopicSettings settings(String body) {
        return Json.readRequest(body.getBytes(UTF_8), TopicSettings.class);
    }
}
