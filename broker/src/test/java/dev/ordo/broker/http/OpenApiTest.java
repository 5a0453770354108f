package dev.ordo.broker.http;

import static dev.ordo.broker.http.ApiContract.DOCUMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ordo.broker.http.Wire.Answer;
import dev.ordo.protocol.ErrorCode;
import io.vertx.core.json.JsonObject;
import io.vertx.json.schema.OutputUnit;
import io.vertx.json.schema.SchemaRepository;
import io.vertx.openapi.contract.OpenAPIVersion;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds the document against the standard and the routes. {@link Wire} holds every other test's answers against it. */
class OpenApiTest extends FrontEndFixture {
    @Test
    void whatIsServedIsValidOpenApi() throws IOException {
        Answer served = get("/openapi.json");
        SchemaRepository standard =
                OpenAPIVersion.V3_1.getRepository(vertx, "app://").await();

        OutputUnit verdict = OpenAPIVersion.V3_1
                .validateContract(vertx, standard, new JsonObject(served.body()))
                .await();

        assertThat(verdict.getValid()).as(verdict::toString).isTrue();
        assertThat(served.json()).hasToString(DOCUMENT.toString());
        assertThat(DOCUMENT.findValuesAsText("operationId")).doesNotHaveDuplicates();
        DOCUMENT.findValuesAsText("$ref").forEach(ref -> DOCUMENT.requiredAt(ref.substring(1)));
    }

    @Test
    void itHasExactlyTheRoutesAndTheirQueryParameters() {
        Map<String, Set<String>> real = new TreeMap<>();
        for (Routes.Resource resource : routes().resources()) {
            resource.operations()
                    .forEach((method, operation) ->
                            real.put(method + " " + resource.template(), Set.copyOf(operation.parameters())));
        }

        Map<String, Set<String>> described = new TreeMap<>();
        DOCUMENT.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (!method.equals("parameters")) {
                        described.put(method.toUpperCase(Locale.ROOT) + " " + path, parameters(operation, "query"));
                        Set<String> inPath = new HashSet<>(parameters(item, "path"));
                        inPath.addAll(parameters(operation, "path"));
                        assertThat(inPath)
                                .allMatch(name -> path.contains("{" + name + "}"))
                                .hasSize(path.split("\\{", -1).length - 1);
                    }
                }));

        real.keySet().removeAll(Set.of("GET /", "GET /console/{file}"));
        assertThat(described).isEqualTo(real);
    }

    @Test
    void itsErrorCodesExist() {
        List<String> known =
                Arrays.stream(ErrorCode.values()).map(ErrorCode::jsonName).toList();
        assertThat(DOCUMENT.requiredAt("/components/schemas/Code/enum"))
                .extracting(JsonNode::asText)
                .isSubsetOf(known);
    }

    @Test
    void anAnswerThatStraysFromItIsNoticed() {
        String tail = "{\"start_offset\":0,\"next_offset\":0,\"epoch\":0}";
        checkTail(200, tail);
        assertThatThrownBy(() -> checkTail(201, tail)).hasMessageContaining("lacks a 201");
        for (String stray : List.of(
                tail.replace("}", ",\"new\":1}"), tail.replace(",\"epoch\":0", ""), tail.replace("0}", "\"0\"}"))) {
            assertThatThrownBy(() -> checkTail(200, stray)).hasMessageContaining("does not fit");
        }
    }

    private static void checkTail(int status, String body) {
        ApiContract.checkAnswer("GET /v1/topics/log/tail", new Answer(status, Map.of("content-type", JSON), body));
    }

    private static Set<String> parameters(JsonNode owner, String place) {
        return owner.path("parameters")
                .valueStream()
                .map(ApiContract::resolve)
                .filter(parameter -> parameter.get("in").asText().equals(place))
                .map(parameter -> parameter.get("name").asText())
                .collect(Collectors.toSet());
    }
}
