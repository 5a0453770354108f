package dev.ordo.broker.http;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a page on another site from using a broker that its visitor can reach. Such a page either shows itself in
 * {@code Origin}, or points a name of its own at the broker's address (DNS rebinding), which shows in {@code Host}.
 */
final class SiteGuard {
    private static final String ANY = "*";
    private static final String REQUEST_HEADERS =
            "Authorization, Content-Type, Content-Encoding, Idempotency-Key, Last-Event-ID";

    private final Set<String> hosts = new HashSet<>();
    private final Set<String> origins = new HashSet<>();

    SiteGuard(FrontEndOptions options) {
        hosts.add("localhost");
        hosts.add(nameOf(options.host()));
        options.allowedHosts().forEach(host -> hosts.add(nameOf(host)));
        options.corsOrigins()
                .forEach(origin -> origins.add(origin.toLowerCase(Locale.ROOT).replaceFirst("/$", "")));
    }

    /** Throws unless the request may go on, and lets a configured origin see the answer. */
    void admit(HttpServerRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        String host = request.getHeader(HttpHeaders.HOST);
        // Browsers always send one, so a request with none is not a page's.
        if (host != null && !isOurs(nameOf(host))) {
            throw new ProblemException(
                    ErrorCode.FORBIDDEN,
                    "this broker does not answer to the host name '%s'; add it to --allowed-hosts"
                            .formatted(nameOf(host)));
        }
        if (!origins.isEmpty()) {
            request.response().putHeader(HttpHeaders.VARY, "Origin");
        }
        if (origin == null || isSameOrigin(origin, host)) {
            return;
        }
        if (!origins.contains(ANY) && !origins.contains(origin.toLowerCase(Locale.ROOT))) {
            throw new ProblemException(
                    ErrorCode.FORBIDDEN,
                    "pages from the origin '%s' may not use this broker; add it to --cors-origins".formatted(origin));
        }
        request.response()
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
                .putHeader(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, "Retry-After");
    }

    /** Completes the answer to a browser's preflight, if {@link #admit} found its origin configured. */
    static void permitPreflight(HttpServerRequest request, String methods) {
        if (request.response().headers().contains(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN)) {
            request.response()
                    .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, methods)
                    .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS, REQUEST_HEADERS)
                    .putHeader(HttpHeaders.ACCESS_CONTROL_MAX_AGE, "600");
        }
    }

    /** Any address will do, such as that of a port forward: rebinding needs a name. */
    private boolean isOurs(String name) {
        return hosts.contains(name)
                || NetUtil.isValidIpV4Address(name)
                || NetUtil.isValidIpV6Address(name)
                || name.endsWith(".localhost")
                || hosts.contains(ANY);
    }

    private static boolean isSameOrigin(String origin, @Nullable String host) {
        return host != null
                && (origin.equalsIgnoreCase("http://" + host) || origin.equalsIgnoreCase("https://" + host));
    }

    private static String nameOf(String authority) {
        int colon = authority.lastIndexOf(':');
        String name = colon > authority.lastIndexOf(']') ? authority.substring(0, colon) : authority;
        return name.toLowerCase(Locale.ROOT);
    }
}
