package dev.ordo.raft.peer;

import io.vertx.core.net.HostAndPort;

/** A host and a TCP port. An IPv6 host is kept in its brackets. */
public record Address(String host, int port) {
    /** Reads {@code HOST:PORT}. */
    public static Address parse(String text) {
        HostAndPort parsed = HostAndPort.parseAuthority(text.strip(), -1);
        if (parsed == null || parsed.host().isEmpty() || parsed.port() < 1) {
            throw new IllegalArgumentException("\"%s\" is not HOST:PORT with a port from 1 to 65535".formatted(text));
        }
        return new Address(parsed.host(), parsed.port());
    }

    /** From a host as a socket gives it. */
    static Address of(String socketHost, int port) {
        // The zone of an IPv6 address means nothing to another machine.
        return new Address(
                socketHost.contains(":") ? "[" + socketHost.replaceFirst("%.*", "") + "]" : socketHost, port);
    }

    /** Whether the host is {@code 0.0.0.0} or {@code [::]}, on which one can listen but not be dialled. */
    boolean isWildcard() {
        return host.matches("[\\[\\]0.:]+");
    }

    /** The host as a socket wants it, without the brackets of an IPv6 literal. */
    public String socketHost() {
        return host.startsWith("[") ? host.substring(1, host.length() - 1) : host;
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
