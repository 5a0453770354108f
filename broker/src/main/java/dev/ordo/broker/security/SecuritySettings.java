package dev.ordo.broker.security;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a broker's credentials are. It opens no file. Errors are an {@link IllegalArgumentException} that names flags.
 *
 * @param tlsCa whoever has a certificate from it is a peer; without it, the peer port has no TLS
 * @param tlsTerminated whether a proxy does the clients' TLS, so that the client port has none
 * @param adminTokenFile without it, the broker asks nobody for a token
 */
public record SecuritySettings(
        @Nullable Path tlsCert,
        @Nullable Path tlsKey,
        @Nullable Path tlsCa,
        boolean tlsTerminated,
        @Nullable Path adminTokenFile) {
    public static final SecuritySettings NONE = new SecuritySettings(null, null, null, false, null);

    public SecuritySettings {
        if ((tlsCert == null) != (tlsKey == null)) {
            throw new IllegalArgumentException("--tls-cert and --tls-key go together. Give both, or neither.");
        }
        if (tlsCa != null && tlsCert == null) {
            throw new IllegalArgumentException("--tls-ca needs this broker's own --tls-cert and --tls-key.");
        }
    }

    public boolean encryptsClients() {
        return tlsCert != null && !tlsTerminated;
    }

    public boolean encryptsPeers() {
        return tlsCa != null;
    }

    /** What the client port itself speaks. */
    public String scheme() {
        return encryptsClients() ? "https" : "http";
    }

    /** A warning for whoever has turned tokens on, and may believe that they guard the peer port too. */
    Optional<String> openPeerPort() {
        return adminTokenFile == null || encryptsPeers()
                ? Optional.empty()
                : Optional.of(
                        "Tokens do not guard the peer port: whoever reaches it can join the cluster and read everything."
                                + " Add --tls-cert, --tls-key and --tls-ca: `ordo credentials` makes the files.");
    }

    /** For a client port beyond loopback. */
    public void requireSafeForClients(String address) {
        List<String> missing = new ArrayList<>();
        if (tlsCert == null && !tlsTerminated) {
            missing.add("--tls-cert and --tls-key (or --tls-terminated, behind a proxy)");
        }
        if (adminTokenFile == null) {
            missing.add("--admin-token-file");
        }
        if (!missing.isEmpty()) {
            throw exposed("--listen " + address, "read and write", String.join(", and ", missing));
        }
    }

    /** For a peer port beyond loopback. */
    public void requireSafeForPeers(String address) {
        if (!encryptsPeers()) {
            throw exposed(
                    "--peer-listen " + address,
                    "pose as a broker",
                    tlsCert == null ? "--tls-cert, --tls-key and --tls-ca" : "--tls-ca");
        }
    }

    private static IllegalArgumentException exposed(String setting, String harm, String missing) {
        return new IllegalArgumentException(
                "%s would let anyone on the network %s. Add %s: `ordo credentials` makes the files. Or listen on 127.0.0.1, or add --insecure."
                        .formatted(setting, harm, missing));
    }
}
