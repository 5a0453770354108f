package dev.ordo.broker.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.protocol.Json;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * {@code GET /openapi.json}. The template describes each operation on a log once, under {@code {log}}. OpenAPI has no
 * such thing, so the document has it under both of a log's paths.
 */
final class OpenApi {
    private static final String LOG = "{log}";

    /** Files that are merged into the template. */
    private static final List<String> PARTS = List.of("health", "maintenance", "security");

    private OpenApi() {}

    static Future<Response> serve(Exchange exchange) {
        return exchange.loop().workers().executeBlocking(() -> Response.json(200, document()), false);
    }

    static ObjectNode document() {
        ObjectNode document = template();
        JsonNode written = document.get("paths");
        ObjectNode paths = document.putObject("paths");
        written.forEachEntry((path, item) -> {
            if (path.startsWith(LOG)) {
                paths.set(path.replace(LOG, Api.TOPIC), variant(item, "", "Topic"));
                paths.set(path.replace(LOG, Api.SHARD), variant(item, "OnShard", "Topic", "Shard"));
            } else {
                paths.set(path, item);
            }
        });
        return document;
    }

    private static ObjectNode variant(JsonNode item, String idSuffix, String... pathParameters) {
        ObjectNode copy = item.deepCopy();
        for (JsonNode operation : copy) {
            ((ObjectNode) operation)
                    .put("operationId", operation.get("operationId").asText() + idSuffix);
        }
        ArrayNode parameters = copy.putArray("parameters");
        for (String name : pathParameters) {
            parameters.addObject().put("$ref", "#/components/parameters/" + name);
        }
        return copy;
    }

    private static ObjectNode template() {
        ObjectNode template = part("template");
        PARTS.forEach(name -> merge(part(name), template));
        return template;
    }

    private static void merge(ObjectNode from, ObjectNode into) {
        from.forEachEntry((name, value) -> {
            if (value instanceof ObjectNode addition && into.get(name) instanceof ObjectNode existing) {
                merge(addition, existing);
            } else {
                into.set(name, value);
            }
        });
    }

    private static ObjectNode part(String name) {
        try (InputStream in = requireNonNull(OpenApi.class.getResourceAsStream("openapi-" + name + ".json"))) {
            return Json.readResponse(in.readAllBytes(), ObjectNode.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
