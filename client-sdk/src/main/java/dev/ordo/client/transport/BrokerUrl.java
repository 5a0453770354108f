package dev.ordo.client.transport;

import dev.ordo.protocol.ProblemException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Where a broker's HTTP port is, and whether it speaks TLS. */
public record BrokerUrl(String host, int port, boolean tls) {
    private static final int HTTP_PORT = 80;
    private static final int HTTPS_PORT = 443;
    private static final int MAX_PORT = 65_535;

    /** Reads URLs separated by commas. */
    public static List<BrokerUrl> parseAll(String urls) {
        return Arrays.stream(urls.split(",", -1))
                .map(url -> parse(url.strip()))
                .distinct()
                .toList();
    }

    static BrokerUrl parse(String url) {
        return tryParse(url)
                .orElseThrow(
                        () -> ProblemException.invalid("'%s' is not a broker's URL; write it like http://127.0.0.1:7400"
                                .formatted(url.replaceFirst("//.*@", "//...@"))));
    }

    static Optional<BrokerUrl> tryParse(String url) {
        try {
            URI uri = new URI(url);
            boolean tls = "https".equalsIgnoreCase(uri.getScheme());
            int usualPort = tls ? HTTPS_PORT : HTTP_PORT;
            boolean plain = (tls || "http".equalsIgnoreCase(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getPort() <= MAX_PORT
                    && uri.getUserInfo() == null
                    && uri.getQuery() == null
                    && (uri.getPath().isEmpty() || uri.getPath().equals("/"));
            return plain
                    ? Optional.of(new BrokerUrl(uri.getHost(), uri.getPort() < 0 ? usualPort : uri.getPort(), tls))
                    : Optional.empty();
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** By the text alone: any other name may come to stand for another machine. */
    boolean isLoopback() {
        return host.equalsIgnoreCase("localhost") || host.equals("[::1]") || host.matches("127(\\.[0-9]{1,3}){3}");
    }

    @Override
    public String toString() {
        return (tls ? "https://" : "http://") + host + ":" + port;
    }
}
