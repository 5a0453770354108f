package dev.ordo.broker.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import io.vertx.json.schema.Draft;
import io.vertx.json.schema.JsonSchema;
import io.vertx.json.schema.JsonSchemaOptions;
import io.vertx.json.schema.OutputFormat;
import io.vertx.json.schema.OutputUnit;
import io.vertx.json.schema.SchemaRepository;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The OpenAPI document as a judge of real traffic. Unlike a client, it minds a field that the document lacks. */
public final class ApiContract {
    static final ObjectNode DOCUMENT = OpenApi.document();

    private static final String URI = "app://ordo/openapi.json";
    private static final SchemaRepository SCHEMAS = strictSchemas();

    /** What {@code default} stands for. Any other status must be listed. */
    private static final Set<Integer> COMMON_FAILURES = Set.of(400, 401, 403, 413, 415, 429, 500, 503, 504);

    /** Longer bodies only repeat their parts, and would be slow to check. */
    private static final int MAX_CHECKED_CHARS = 8 << 10;

    private ApiContract() {}

    static void checkAnswer(String methodAndPath, Wire.Answer answer) {
        JsonNode responses = operation(methodAndPath).path("responses");
        if (responses.isMissingNode()) {
            if (answer.status() >= 400) {
                checkSchema("Problem", answer.body());
            }
            return;
        }
        String status = COMMON_FAILURES.contains(answer.status()) ? "default" : "" + answer.status();
        JsonNode response = resolve(responses.path(status));
        assertThat(response.isMissingNode())
                .as("the document lacks a %d for %s", answer.status(), methodAndPath)
                .isFalse();
        String type = answer.headers().getOrDefault("content-type", "").split(";", -1)[0];
        if (type.isEmpty()) {
            assertThat(response.has("content")).as(methodAndPath).isFalse();
            return;
        }
        assertThat(response.path("content").fieldNames()).toIterable().contains(type);
        if (type.matches("application/(problem\\+)?json")) {
            check(response.get("content").get(type).get("schema"), answer.body());
        }
    }

    static void checkAcceptedBody(String methodAndPath, String json) {
        if (!json.isEmpty()) {
            check(
                    operation(methodAndPath).requiredAt("/requestBody/content/application~1json/schema"),
                    json.replace("\uFEFF", ""));
        }
    }

    /** For what a stream carries: an {@code Event} or a {@code Line}. */
    public static void checkSchema(String name, String json) {
        check(DOCUMENT.objectNode().put("$ref", "#/components/schemas/" + name), json);
    }

    static JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? DOCUMENT.requiredAt(node.get("$ref").asText().substring(1)) : node;
    }

    private static JsonNode operation(String methodAndPath) {
        String[] parts = methodAndPath.split("[ ?]", -1);
        for (Map.Entry<String, JsonNode> path : DOCUMENT.get("paths").properties()) {
            if (parts[1].matches(path.getKey().replaceAll("\\{\\w+}", "[^/]*"))) {
                return path.getValue().path(parts[0].toLowerCase(Locale.ROOT));
            }
        }
        return MissingNode.getInstance();
    }

    private static synchronized void check(JsonNode schema, String json) {
        if (json.length() <= MAX_CHECKED_CHARS) {
            JsonObject absolute = new JsonObject(schema.toString().replace("\"#/", "\"" + URI + "#/"));
            OutputUnit verdict = SCHEMAS.validator(JsonSchema.of(absolute)).validate(Json.decodeValue(json));
            assertThat(verdict.getValid())
                    .as(() -> json + " does not fit " + schema + ": " + verdict)
                    .isTrue();
        }
    }

    private static SchemaRepository strictSchemas() {
        ObjectNode strict = DOCUMENT.deepCopy();
        close(strict);
        JsonSchemaOptions options = new JsonSchemaOptions()
                .setDraft(Draft.DRAFT202012)
                .setBaseUri("app://ordo/")
                .setOutputFormat(OutputFormat.Basic);
        return SchemaRepository.create(options).dereference(URI, JsonSchema.of(new JsonObject(strict.toString())));
    }

    private static void close(JsonNode node) {
        node.forEach(ApiContract::close);
        if (node.has("properties")) {
            ((ObjectNode) node).put("additionalProperties", false);
        }
    }
}
