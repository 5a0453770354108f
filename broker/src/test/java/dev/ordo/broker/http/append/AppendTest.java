package dev.ordo.broker.http.append;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.broker.budget.Budget;
import dev.ordo.broker.http.FrontEndFixture;
import dev.ordo.broker.http.Wire;
import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.broker.http.exchange.Timeouts;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Partitioner;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppendTest extends FrontEndFixture {
    @Test
    void everyEncodingOfARecordComesBackAsItWent() throws IOException {
        core.now = 7;
        Answer answer = post(LOG, JSON, """
                {"records": [
                  {"key": "k", "value": "é\\n\\"😀", "headers": [{"name": "h", "value": null}, {"name": "h", "value_base64": "/w=="}]},
                  {"key_base64": "/w==", "value_base64": "AP8="},
                  {"key": "", "value_json": {"amount": 10.50}},
                  {"value": null},
                  {"value": ""}]}""");

        assertThat(answer.body()).isEqualTo("""
                {"duplicate":false,"results":[{"offset":0},{"offset":1},{"offset":2},{"offset":3},{"offset":4}]}
                """);
        assertThat(get(LOG).body()).startsWith("""
                {"records":[\
                {"offset":0,"timestamp":7,"key":"k","value":"é\\n\\"😀","headers":[{"name":"h","value":null},{"name":"h","value_base64":"/w=="}]},\
                {"offset":1,"timestamp":7,"key_base64":"/w==","value_base64":"AP8="},\
                {"offset":2,"timestamp":7,"key":"","value":"{\\"amount\\": 10.50}"},\
                {"offset":3,"timestamp":7,"value":null},\
                {"offset":4,"timestamp":7,"value":""}],""");
    }

    @Test
    void linesAreCutAtLfOrCrlfAndKeepEverythingElse() throws IOException {
        post(LOG, "Text/Plain; charset=\"UTF-8\"", "\uFEFFa\r\n\n b \rc\nlast");
        post(LOG, TEXT, "one\n");
        assertThat(core.values("log", 0)).containsExactly("a", "", " b \rc", "last", "one");
    }

    @Test
    void jsonValuesAreStoredAsTheyAreWritten() throws IOException {
        post(LOG, NDJSON, "\uFEFF{\"a\": 1e400}\r\n\n  \n 7 \n\"s\"");
        post(LOG, JSON, "\uFEFF[ {\"b\" : [1]}, -0.10, \"q\\\"\", null ]");
        assertThat(core.values("log", 0))
                .containsExactly("{\"a\": 1e400}", " 7 ", "\"s\"", "{\"b\" : [1]}", "-0.10", "\"q\\\"\"", "null");
    }

    @Test
    void rawBytesAreOneValueUnderAKeyOfAnyBytes() throws IOException {
        upload(connect(), "POST " + LOG + "?key=%FF", "application/octet-stream", new byte[] {-1, -2, '\n'});
        assertThat(get(LOG).body()).contains("\"key_base64\":\"/w==\",\"value_base64\":\"//4K\"");
    }

    @Test
    void keysPickShardsAndKeylessRecordsStayTogether() throws IOException {
        List<String> lines = IntStream.range(0, 20_000)
                .mapToObj(i -> "{\"n\":%d,\"user\":%s}".formatted(i, i % 5 == 0 ? "null" : "\"u" + i + "\""))
                .toList();
        JsonNode results = post(ORDERS + "?key_field=user", NDJSON, String.join("\n", lines))
                .json()
                .get("results");

        List<List<String>> stored = IntStream.range(0, 4)
                .mapToObj(shard -> core.values("orders", shard))
                .toList();
        for (int i = 0; i < lines.size(); i++) {
            int shard = i % 5 == 0 ? results.at("/0/shard").asInt() : Partitioner.shard(("u" + i).getBytes(UTF_8), 4);
            assertThat(results.get(i).get("shard").asInt()).isEqualTo(shard);
            assertThat(stored.get(shard).get(results.get(i).get("offset").asInt()))
                    .isEqualTo(lines.get(i));
        }
    }

    @Test
    void aShardsPathOverridesTheKey() throws IOException {
        assertThat(post("/v1/topics/orders/shards/3/records?key=a", TEXT, "x").body())
                .contains("{\"shard\":3,\"offset\":0}");
        assertThat(core.values("orders", 3)).containsExactly("x");
    }

    @Test
    void invalidValuesAreSkippedAndReportedOnRequest() throws IOException {
        String huge = "{\"id\":\"" + "x".repeat(Limits.MAX_RECORD_BYTES) + "\"}";
        Answer lines =
                post(LOG + "?on_invalid=SKIP&key_field=id", NDJSON, "{\"id\":1}\n{oops\n" + huge + "\n{\"id\":2}");
        Answer array =
                post(LOG + "?on_invalid=skip&key_field=id", JSON, "[[1], {\"id\":{\"a\":1},\"b\":2}, {\"id\":3}]");

        assertThat(core.values("log", 0)).containsExactly("{\"id\":1}", "{\"id\":2}", "{\"id\":3}");
        assertThat(lines.json().findValuesAsText("line")).containsExactly("2", "3");
        assertThat(lines.json().findValuesAsText("code")).containsExactly("invalid_request", "too_large");
        assertThat(array.json().findValuesAsText("index")).containsExactly("0", "1");
        assertThat(meters.get("ordo.http.skipped.values").counter().count()).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                              | {"records":[{"value":"a"},{"value":{}}]}           | records[1]: 'value' must be a string or null; to store JSON, use 'value_json'
                              | {"records":[{"value":"a"}],"if":{"offset":0}}      | unknown field 'if.offset'
                              | {"records":[{"value":"a"}],"if":{"epoch":null}}    | 'if.epoch' must be a whole number
                              | {"records":[{"value":"a"}],"if":{"epoch":1.0}}     | 'if.epoch' must be a whole number
                              | {"records":[{"value":"a"}],"if":{"epoch":[1]}}     | 'if.epoch' must be a whole number
                              | {"records":[{"value":"a"}],"if":0}                 | 'if' must be an object
                              | {"records":[{"value":"a"}],"if":null}              | 'if' must be an object
            ?if.epoch=1&key_field=id&on_invalid=skip | [1]                         | the conditions cannot be checked
            ?if.epoch=1       | {"records":[{"value":"a"}],"if":{"epoch":1}}       | 'if.epoch' is repeated
            ?if.next_offset=  | [1]                                                | 'if.next_offset' must be a whole number
            ?if.next_offset=-1| [1]                                                | 'if.next_offset' must be a whole number
            ?if.topic_id=log  | [1]                                                | a UUID
                              | {"records":[{"value":"a"}],"records":[]}           | 'records' is repeated
                              | {"value":"a"}                                      | unknown field 'value'
                              | {"records":[{"value":"a"}]}{}                      | more follows
                              | {"records":[{"value":"a"}                          | malformed JSON
                              | {"records":[]}                                     | no records
                              | ``                                                 | no records
                              | 7                                                  | neither an object nor an array
            ?key=k            | {"records":[{"value":"a"}]}                        | 'key' is for lines and arrays
            ?key_field=id     | [{"id":1},{"ID":2}]                                | index 1: the key field 'id' is missing
            ?key=a&key_field=b| [1]                                                | give one of them
            ?on_invalid=maybe | [1]                                                | 'on_invalid'
            ?if=0             | [1]                                                | unknown query parameter 'if'
            """)
    void aBadRequestNamesItsCauseAndWritesNothing(String query, String body, String cause) throws IOException {
        post(LOG + Objects.toString(query, ""), JSON, body)
                .isProblem(400, "invalid_request", cause)
                .hasOutcome("not_written");
        assertThat(core.received).isEmpty();
    }

    @Test
    void whatAClientCouldRelyOnIsRefusedRatherThanIgnored() throws IOException {
        post(LOG, TEXT, "x", "If-Match: 1").isProblem(400, "invalid_request", "If-Match", "if.next_offset");
        post(LOG, TEXT, "x", "Content-Encoding: zstd").isProblem(415, "unsupported_media_type", "zstd", "gzip");
        post(LOG, "application/x-www-form-urlencoded", "x")
                .isProblem(415, "unsupported_media_type", "Content-Type: text/plain");
        post(LOG, "text/plain; charset=iso-8859-1", "x").isProblem(415, "unsupported_media_type", "iso-8859-1");
        post(LOG, NDJSON, "1\n\n{").isProblem(400, "invalid_request", "line 3");
        assertThat(core.received).isEmpty();
    }

    @Test
    void anIdempotencyKeyThatIsUnclearIsRefused() throws IOException {
        for (String key : List.of("", "\"\"", "\"open", "\"a\"b\"", "\"a\\b\"", "k".repeat(256))) {
            post(LOG, TEXT, "x", "Idempotency-Key: " + key).isProblem(400, "invalid_request", "dempotency");
        }
        post(LOG, TEXT, "x", "Idempotency-Key: a", "Idempotency-Key: b").isProblem(400, "invalid_request", "repeated");
        assertThat(core.received).isEmpty();
    }

    @Test
    void textInAnotherEncodingIsNamed() throws IOException {
        upload(connect(), "POST " + LOG, TEXT, "a\nb".getBytes(UTF_16)).isProblem(400, "invalid_request", "UTF-16");
        upload(connect(), "POST " + LOG, JSON, "[1]".getBytes(UTF_16LE)).isProblem(400, "invalid_request", "UTF-16");
        upload(connect(), "POST " + LOG, JSON, "[\"é\"]".getBytes(ISO_8859_1))
                .isProblem(400, "invalid_request", "UTF-8");
    }

    @Test
    void curlIsInvitedToSendItsChunks() throws IOException {
        Wire wire = connect()
                .head("POST " + LOG, "Content-Type: text/plain", "Transfer-Encoding: chunked", "Expect: 100-continue");
        assertThat(wire.answer().status()).isEqualTo(100);
        assertThat(wire.send("3\r\na\nb\r\n1\r\nc\r\n0\r\n\r\n").answer().status())
                .isEqualTo(200);
        assertThat(core.values("log", 0)).containsExactly("a", "bc");
    }

    @Test
    void aBodyThatIsCutShortOrWronglyChunkedWritesNothing() throws IOException {
        try (Wire wire = connect()
                .head("POST " + LOG, "Content-Type: text/plain", "Content-Length: 9")
                .send("a\nb\n")) {
            eventually(() -> assertThat(budgets.httpWrites().used()).isPositive());
        }
        connect()
                .head("POST " + LOG, "Content-Type: text/plain", "Transfer-Encoding: chunked")
                .send("2\r\na\n\r\nzz\r\n")
                .answer()
                .isProblem(400, "invalid_request", "chunked");
        eventually(() -> assertThat(budgets.httpWrites().used()).isZero());
        assertThat(core.received).isEmpty();
    }

    @Test
    void tooMuchIsRefusedBeforeItIsSentIfItIsDeclared() throws IOException {
        Answer answer =
                call("POST " + LOG, "Content-Type: text/plain", "Content-Length: 99999999999", "Expect: 100-continue");
        assertThat(answer.isProblem(413, "too_large").json().get("limit").asInt())
                .isEqualTo(Limits.MAX_REQUEST_BYTES);
    }

    @Test
    void tooMuchIsRefusedHoweverItIsMadeUp() throws IOException {
        Wire wire = connect().head("POST " + LOG, "Content-Type: text/plain", "Transfer-Encoding: chunked");
        wire.send("1100000\r\n")
                .send(new byte[0x1100000])
                .send("\r\n0\r\n\r\n")
                .answer()
                .isProblem(413, "too_large", "16MiB");
        assertThat(wire.endsNext()).isTrue();
        post(LOG, TEXT, "a\n" + "x".repeat(Limits.MAX_RECORD_BYTES + 1)).isProblem(413, "too_large", "line 2");
        post(ORDERS, TEXT, "\n".repeat(Limits.MAX_BATCH_RECORDS + 1)).isProblem(413, "too_large", "500000 records");
        assertThat(core.received).isEmpty();
    }

    @Test
    void aBodyThatTricklesRunsOutOfTime() throws IOException {
        timeouts = new Timeouts(LONG, LONG, BRIEF, LONG);
        Wire wire = connect()
                .head("POST " + LOG, "Content-Type: text/plain", "Content-Length: 9")
                .send("a\n");
        wire.answer().isProblem(504, "timeout").hasOutcome("not_written");
        assertThat(wire.send("1234567").endsNext()).isTrue();
        assertThat(core.received).isEmpty();
    }

    @Test
    void aFullBrokerAsksForPatience() throws IOException {
        try (Budget.Lease all = budgets.httpWrites().take(1L << 40)) {
            assertThat(post(LOG, TEXT, "x").isProblem(429, "overloaded").headers())
                    .containsKey("retry-after");
        }
        assertThat(post(LOG, TEXT, "x").status()).isEqualTo(200);
    }
}
