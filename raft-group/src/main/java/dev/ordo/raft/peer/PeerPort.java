package dev.ordo.raft.peer;

import org.jspecify.annotations.Nullable;

/**
 * How this broker presents itself to the others.
 *
 * @param advertise where they reach it; null to have that worked out
 * @param tls null for plain connections
 */
public record PeerPort(
        Address listen,
        @Nullable Address advertise,
        Versions versions,
        @Nullable PeerTls tls) {
    public PeerPort(Address listen, @Nullable Address advertise, String release, @Nullable PeerTls tls) {
        this(listen, advertise, Versions.of(release), tls);
    }
}
