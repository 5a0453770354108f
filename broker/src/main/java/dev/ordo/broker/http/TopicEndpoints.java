package dev.ordo.broker.http;

import dev.ordo.broker.core.Topics;
import dev.ordo.broker.http.exchange.Deadline;
import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.exchange.RequestBody;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.TopicPage;
import dev.ordo.protocol.TopicPatch;
import dev.ordo.protocol.TopicSettings;
import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code /v1/topics} and {@code /v1/topics/{topic}}. */
final class TopicEndpoints {
    static final List<String> LIST_PARAMETERS = List.of("limit", "cursor");

    private static final int DEFAULT_LIST_LIMIT = 100;
    private static final int MAX_LIST_LIMIT = 1_000;
    private static final int JSON_BYTES_PER_SHARD = 50;

    private final Loop loop;
    private final Topics topics;

    TopicEndpoints(Loop loop) {
        this.loop = loop;
        this.topics = loop.topics();
    }

    Future<Response> create(Exchange exchange) {
        String name = exchange.topicPath().name();
        return RequestBody.readSmall(exchange).compose(body -> {
            TopicSettings settings = Json.readRequest(body, TopicSettings.class);
            exchange.startWriting();
            return await(topics.create(name, settings))
                    .map(creation -> Response.json(creation.created() ? 201 : 200, creation.topic()));
        });
    }

    Future<Response> alter(Exchange exchange) {
        String name = exchange.topicPath().name();
        return RequestBody.readSmall(exchange).compose(body -> {
            TopicPatch patch = TopicPatch.fromJson(body);
            exchange.startWriting();
            return await(topics.alter(name, patch)).map(topic -> Response.json(200, topic));
        });
    }

    Future<Response> describe(Exchange exchange) {
        return await(topics.describe(exchange.topicPath().name())).map(topic -> Response.json(200, topic));
    }

    Future<Response> list(Exchange exchange) {
        int limit = (int) Math.min(exchange.query().number("limit", 1, DEFAULT_LIST_LIMIT), MAX_LIST_LIMIT);
        return await(topics.list(
                        exchange.query().text("cursor"),
                        limit,
                        exchange.caller().token().prefix()))
                .compose(page -> loop.compute(jsonBytes(page), () -> Response.json(200, page)));
    }

    Future<Response> delete(Exchange exchange) {
        String name = exchange.topicPath().name();
        exchange.startWriting();
        return await(topics.delete(name)).map(deleted -> Response.empty(204));
    }

    private <T> Future<T> await(CompletableFuture<T> result) {
        return new Deadline(loop).await(result);
    }

    private static long jsonBytes(TopicPage page) {
        return page.topics().stream()
                .mapToLong(topic -> (long) topic.shards() * JSON_BYTES_PER_SHARD)
                .sum();
    }
}
