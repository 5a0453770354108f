package dev.ordo.broker.http;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PATCH;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;

import dev.ordo.broker.http.append.AppendEndpoint;
import dev.ordo.broker.http.append.FenceEndpoints;
import dev.ordo.broker.http.console.ConsoleFiles;
import dev.ordo.broker.http.exchange.Loop;
import dev.ordo.broker.http.read.Feeds;
import dev.ordo.broker.http.read.MemberEndpoints;
import dev.ordo.broker.http.read.ReadEndpoints;
import dev.ordo.broker.security.Need;
import dev.ordo.protocol.FrameSocket;
import java.util.List;

/** Every path that the broker answers. */
final class Api {
    static final String TOPIC = "/v1/topics/{topic}";
    static final String SHARD = TOPIC + "/shards/{shard}";

    private Api() {}

    static Routes routes(Loop loop, Feeds feeds, int brokerId, Backend backend, Sessions sessions) {
        AppendEndpoint appends = new AppendEndpoint(loop, backend.meters());
        FenceEndpoints fences = new FenceEndpoints(loop);
        ReadEndpoints reads = new ReadEndpoints(loop, feeds);
        TopicEndpoints topics = new TopicEndpoints(loop);
        BrokerEndpoints broker = new BrokerEndpoints(loop, backend.cluster(), backend.meters());
        TokenEndpoints tokens = new TokenEndpoints(backend.gate());
        MaintenanceEndpoints maintenance = new MaintenanceEndpoints(loop, backend.maintenance());
        Routes routes = new Routes();

        routes.add("/v1/topics").on(GET, Need.TOKEN, TopicEndpoints.LIST_PARAMETERS, topics::list);
        routes.add(TOPIC)
                .on(GET, Need.DESCRIBE, topics::describe)
                .on(PUT, Need.ADMIN, topics::create)
                .on(PATCH, Need.ADMIN, topics::alter)
                .on(DELETE, Need.ADMIN, topics::delete);
        for (String log : List.of(TOPIC, SHARD)) {
            routes.add(log + "/records")
                    .on(GET, Need.READ, ReadEndpoints.PARAMETERS, reads::read, ReadEndpoints::refusal)
                    .on(POST, Need.WRITE, AppendEndpoint.PARAMETERS, appends::append);
            routes.add(log + "/tail").on(GET, Need.DESCRIBE, ReadEndpoints::tail);
            routes.add(log + "/fence")
                    .on(POST, Need.WRITE, FenceEndpoints.PARAMETERS, fences::raise)
                    .on(DELETE, Need.WRITE, FenceEndpoints.PARAMETERS, fences::lift);
            routes.add(log + "/trim").on(POST, Need.ADMIN, TrimEndpoint::trim);
        }
        String group = "/v1/topics/{topic}/groups/{group}";
        routes.add("/v1/topics/{topic}/groups").on(GET, Need.MONITOR, GroupEndpoints::list);
        routes.add(group)
                .on(GET, Need.MONITOR, GroupEndpoints::describe)
                .on(DELETE, Need.ADMIN, GroupEndpoints::delete);
        routes.add(group + "/poll").on(POST, Need.READ, MemberEndpoints::poll);
        routes.add(group + "/commit").on(POST, Need.READ, MemberEndpoints::commit);
        routes.add(group + "/leave").on(POST, Need.READ, MemberEndpoints::leave);
        routes.add(group + "/reset").on(POST, Need.ADMIN, GroupEndpoints::reset);
        routes.add(TOPIC + "/tickets").on(POST, Need.READ, tokens::ticket);
        routes.add("/v1/tokens").on(GET, Need.CLUSTER_ADMIN, tokens::list).on(POST, Need.CLUSTER_ADMIN, tokens::create);
        routes.add("/v1/tokens/{token}").on(DELETE, Need.CLUSTER_ADMIN, tokens::revoke);
        routes.add("/v1/whoami").on(GET, Need.TOKEN, tokens::whoAmI);
        routes.add(FrameSocket.PATH).on(GET, Need.TOKEN, new StreamEndpoint(loop, brokerId, backend, sessions)::open);
        routes.add("/v1/cluster").on(GET, Need.TOKEN, broker::cluster);
        routes.add("/v1/cluster/rebalance").on(POST, Need.CLUSTER_ADMIN, maintenance::rebalance);
        routes.add("/v1/brokers/{broker}/drain").on(POST, Need.CLUSTER_ADMIN, maintenance::drain);
        routes.add("/v1/brokers/{broker}/undrain").on(POST, Need.CLUSTER_ADMIN, maintenance::undrain);
        routes.add("/v1/brokers/{broker}/decommission").on(POST, Need.CLUSTER_ADMIN, maintenance::decommission);
        routes.add("/metrics").on(GET, Need.TOKEN, broker::metrics);
        routes.add("/openapi.json").on(GET, Need.NOTHING, OpenApi::serve);
        routes.add("/").on(GET, Need.NOTHING, ConsoleFiles::page);
        routes.add("/console/{file}").on(GET, Need.NOTHING, ConsoleFiles::file);
        routes.add("/livez").on(GET, Need.NOTHING, exchange -> broker.live()).markAsProbe();
        routes.add("/readyz").on(GET, Need.NOTHING, exchange -> broker.ready()).markAsProbe();
        return routes;
    }
}
