package dev.ordo.broker.http;

import java.util.List;

/**
 * Where the front end listens, and whom it answers.
 *
 * @param port 0 for any free one
 * @param eventLoops how many event loops share the connections
 * @param allowedHosts names that a {@code Host} header may give, besides {@code host}, {@code localhost} and IP
 *     addresses; {@code *} for any
 * @param corsOrigins origins, such as {@code https://app.example.com}, whose pages may call the broker; {@code *} for
 *     any
 */
public record FrontEndOptions(
        int brokerId, String host, int port, int eventLoops, List<String> allowedHosts, List<String> corsOrigins) {
    public FrontEndOptions {
        if (eventLoops < 1) {
            throw new IllegalArgumentException("the front end needs an event loop, but got " + eventLoops);
        }
        allowedHosts = List.copyOf(allowedHosts);
        corsOrigins = List.copyOf(corsOrigins);
    }
}
