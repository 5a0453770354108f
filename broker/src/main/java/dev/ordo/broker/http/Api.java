package dev.ordo.broker.http;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PATCH;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;

import dev.ordo.broker.core.Cluster;
import dev.ordo.broker.http.append.AppendEndpoint;
import dev.ordo.broker.http.append.FenceEndpoints;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.read.Feeds;
import dev.ordo.broker.http.read.MemberEndpoints;
import dev.ordo.broker.http.read.ReadEndpoints;
import dev.ordo.protocol.FrameSocket;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;

/** Every path that the broker answers. */
final class Api {
    static final String TOPIC = "/v1/topics/{topic}";
    static final String SHARD = TOPIC + "/shards/{shard}";

    private Api() {}

    static Routes routes(Loop loop, Feeds feeds, int brokerId, Cluster cluster, PrometheusMeterRegistry meters) {
        AppendEndpoint appends = new AppendEndpoint(loop, meters);
        FenceEndpoints fences = new FenceEndpoints(loop);
        ReadEndpoints reads = new ReadEndpoints(loop, feeds);
        TopicEndpoints topics = new TopicEndpoints(loop);
        BrokerEndpoints broker = new BrokerEndpoints(loop, brokerId, cluster, meters);
        Routes routes = new Routes();

        routes.add("/v1/topics").on(GET, TopicEndpoints.LIST_PARAMETERS, topics::list);
        routes.add(TOPIC)
                .on(GET, topics::describe)
                .on(PUT, topics::create)
                .on(PATCH, topics::alter)
                .on(DELETE, topics::delete);
        for (String log : List.of(TOPIC, SHARD)) {
            routes.add(log + "/records")
                    .on(GET, ReadEndpoints.PARAMETERS, reads::read, ReadEndpoints::refusal)
                    .on(POST, AppendEndpoint.PARAMETERS, appends::append);
            routes.add(log + "/tail").on(GET, ReadEndpoints::tail);
            routes.add(log + "/fence")
                    .on(POST, FenceEndpoints.PARAMETERS, fences::raise)
                    .on(DELETE, FenceEndpoints.PARAMETERS, fences::lift);
            routes.add(log + "/trim").on(POST, TrimEndpoint::trim);
        }
        String group = "/v1/topics/{topic}/groups/{group}";
        routes.add("/v1/topics/{topic}/groups").on(GET, GroupEndpoints::list);
        routes.add(group).on(GET, GroupEndpoints::describe).on(DELETE, GroupEndpoints::delete);
        routes.add(group + "/poll").on(POST, MemberEndpoints::poll);
        routes.add(group + "/commit").on(POST, MemberEndpoints::commit);
        routes.add(group + "/leave").on(POST, MemberEndpoints::leave);
        routes.add(group + "/reset").on(POST, GroupEndpoints::reset);
        routes.add(FrameSocket.PATH).on(GET, broker::stream);
        routes.add("/v1/cluster").on(GET, exchange -> broker.cluster());
        routes.add("/metrics").on(GET, exchange -> broker.metrics());
        routes.add("/openapi.json").on(GET, OpenApi::serve);
        routes.add("/livez").on(GET, exchange -> broker.live()).markAsProbe();
        routes.add("/readyz").on(GET, exchange -> broker.ready()).markAsProbe();
        return routes;
    }
}
