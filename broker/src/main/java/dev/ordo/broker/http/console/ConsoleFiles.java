package dev.ordo.broker.http.console;

import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** {@code GET /} and {@code GET /console/{file}}. The files are the same in every cluster, so they need no token. */
public final class ConsoleFiles {
    private static final String PAGE = "index.html";

    /** Leaves no way to name a class, or anything outside this package. */
    private static final Pattern NAME = Pattern.compile("[a-z][a-z-]*\\.(html|js|css|svg)");

    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final Map<String, String> LIBRARIES =
            Map.of("uplot.js", UPLOT + "uPlot.esm.js", "uplot.css", UPLOT + "uPlot.min.css");

    private static final Map<String, String> CONTENT_TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    /** The page reaches only its own broker, no other site can frame it, and no string can become markup in it. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private static final Map<String, Response> LOADED = new ConcurrentHashMap<>();

    private ConsoleFiles() {}

    public static Future<Response> page(Exchange exchange) {
        return serve(exchange, PAGE);
    }

    public static Future<Response> file(Exchange exchange) {
        String path = exchange.request().path();
        return serve(exchange, path.substring(path.lastIndexOf('/') + 1));
    }

    private static Future<Response> serve(Exchange exchange, String name) {
        if (!NAME.matcher(name).matches()) {
            throw missing(name);
        }
        exchange.request()
                .response()
                .putHeader("content-security-policy", POLICY)
                .putHeader("x-content-type-options", "nosniff")
                .putHeader("referrer-policy", "same-origin")
                // Or a browser could mix the modules of two versions after an upgrade.
                .putHeader("cache-control", "no-cache");
        Response loaded = LOADED.get(name);
        return loaded != null
                ? Future.succeededFuture(loaded)
                : exchange.loop().workers().executeBlocking(() -> load(name), false);
    }

    private static Response load(String name) throws IOException {
        try (InputStream in = ConsoleFiles.class.getResourceAsStream(LIBRARIES.getOrDefault(name, name))) {
            if (in == null) {
                throw missing(name);
            }
            String type = CONTENT_TYPES.get(name.substring(name.indexOf('.') + 1));
            Response file = new Response(200, type, Buffer.buffer(in.readAllBytes()));
            LOADED.put(name, file);
            return file;
        }
    }

    private static ProblemException missing(String name) {
        return new ProblemException(ErrorCode.NOT_FOUND, "the console has no file '" + name + "'; it starts at /");
    }
}
