package dev.ordo.ops.bench;

import dev.ordo.client.ClientOptions;
import dev.ordo.client.transport.BrokerUrl;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.protocol.Pem;
import dev.ordo.protocol.Tls;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.TrustOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plain HTTP/1.1 client that knows nothing of leaders: callers take turns at the brokers, as behind a load balancer. */
final class HttpBrokers implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 2_000;
    private static final int MAX_CHUNK_BYTES = 1 << 20;
    private static final long PATIENCE_MILLIS = 60_000;

    private final List<BrokerUrl> urls;
    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setUseDaemonThread(true)
            .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    private final Context loop = vertx.getOrCreateContext();
    private final HttpClient client;
    private final @Nullable String authorization;

    HttpBrokers(String urls, ClientOptions access) {
        this.urls = BrokerUrl.parseAll(urls);
        HttpClientOptions options = new HttpClientOptions().setMaxChunkSize(MAX_CHUNK_BYTES);
        if (this.urls.stream().anyMatch(BrokerUrl::tls)) {
            options.setSslEngineOptions(Tls.engine());
            if (access.ca() != null) {
                options.setTrustOptions(
                        TrustOptions.wrap(Tls.trusting(Pem.read(access.ca()).certificates())));
            }
        }
        authorization = access.token() == null ? null : "Bearer " + access.token();
        client = vertx.createHttpClient(options, new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS));
    }

    static String records(String topic) {
        return "/v1/topics/" + topic + "/records";
    }

    int count() {
        return urls.size();
    }

    /** A caller whose requests go to the broker at that URL. */
    int indexOf(String url) {
        int index = urls.indexOf(BrokerUrl.parseAll(url).get(0));
        if (index < 0) {
            throw Failure.usage("this workload needs the broker at " + url + ": name it in --url");
        }
        return index;
    }

    /** Runs a task on the event loop. Requests are made there, so that no answer starts before it has a handler. */
    void execute(Runnable task) {
        loop.runOnContext(ignored -> task.run());
    }

    Future<Buffer> post(int caller, String path, Buffer json) {
        RequestOptions post =
                options(caller, HttpMethod.POST, path).putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
        return client.request(post)
                .compose(request -> request.send(json))
                .compose(HttpBrokers::accepted)
                .compose(HttpClientResponse::body);
    }

    Future<HttpClientResponse> get(int caller, String path, String accept) {
        return client.request(options(caller, HttpMethod.GET, path).putHeader(HttpHeaders.ACCEPT, accept))
                .compose(request -> request.send())
                .compose(HttpBrokers::accepted);
    }

    @Override
    public void close() {
        vertx.close();
    }

    private RequestOptions options(int caller, HttpMethod method, String path) {
        BrokerUrl url = urls.get(caller % urls.size());
        RequestOptions options = new RequestOptions()
                .setMethod(method)
                .setHost(url.host())
                .setPort(url.port())
                .setSsl(url.tls())
                .setURI(path)
                .setIdleTimeout(PATIENCE_MILLIS);
        return authorization == null ? options : options.putHeader(HttpHeaders.AUTHORIZATION, authorization);
    }

    private static Future<HttpClientResponse> accepted(HttpClientResponse response) {
        return response.statusCode() == 200
                ? Future.succeededFuture(response)
                : response.body().compose(problem -> Future.failedFuture(new Failure("a broker answered " + problem)));
    }
}
