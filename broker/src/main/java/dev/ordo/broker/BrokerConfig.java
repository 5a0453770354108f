package dev.ordo.broker;

import dev.ordo.broker.security.SecuritySettings;
import dev.ordo.raft.peer.Address;
import dev.ordo.storage.log.ShardLogOptions;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A broker's settings, checked. Errors name a setting by its flag.
 *
 * @param url where clients reach this broker
 * @param peerAdvertise where peers reach this broker; null to leave that to the peer network
 * @param peers the founders' peer addresses; none for a cluster of one
 * @param rack what this broker can fail together with; empty if nobody said
 * @param metadataVoters how many brokers hold the metadata, once the cluster has that many
 * @param copyRate the bytes a second at which a replica is copied, or {@link #UNLIMITED}
 * @param scrubInterval the pause between two checks of a replica for damage
 */
public record BrokerConfig(
        int id,
        Path data,
        Address listen,
        Address peerListen,
        @Nullable Address peerAdvertise,
        List<Address> peers,
        URI url,
        String rack,
        int metadataVoters,
        long copyRate,
        SecuritySettings security,
        List<String> allowedHosts,
        List<String> corsOrigins,
        long journalBytes,
        long segmentBytes,
        Duration scrubInterval) {
    public static final long UNLIMITED = Long.MAX_VALUE;

    public static Builder builder(Path data) {
        return new Builder(data);
    }

    /** The names, beyond loopback and the listening address, by which requests may address this broker. */
    List<String> hostNames() {
        return Stream.concat(Stream.of(url.getHost()), allowedHosts.stream()).toList();
    }

    /** Starts from the defaults: broker 1 of a cluster of one, on loopback. */
    public static final class Builder {
        private final Path data;
        private int id = 1;
        private String listen = "127.0.0.1:7400";
        private String peerListen = "127.0.0.1:7500";
        private List<String> peers = List.of();
        private @Nullable String advertise;
        private @Nullable String peerAdvertise;
        private String rack = "";
        private int metadataVoters = 3;
        private long copyRate = 64L << 20;
        private @Nullable Path tlsCert;
        private @Nullable Path tlsKey;
        private @Nullable Path tlsCa;
        private boolean tlsTerminated;
        private @Nullable Path adminTokenFile;
        private boolean insecure;
        private List<String> allowedHosts = List.of();
        private List<String> corsOrigins = List.of();
        private long journalBytes = 4L << 30;
        private long segmentBytes = ShardLogOptions.DEFAULT.segmentBytes();
        private Duration scrubInterval = Duration.ofDays(7);

        private Builder(Path data) {
            this.data = data;
        }

        public Builder id(int id) {
            this.id = id;
            return this;
        }

        public Builder listen(String address) {
            listen = address;
            return this;
        }

        public Builder peerListen(String address) {
            peerListen = address;
            return this;
        }

        public Builder peers(List<String> addresses) {
            peers = addresses;
            return this;
        }

        /** The URL that clients are told to use, where that is not the listening address. */
        public Builder advertise(String url) {
            advertise = url;
            return this;
        }

        /** The address that peers are told to use, where that is not the listening one. */
        public Builder peerAdvertise(String address) {
            peerAdvertise = address;
            return this;
        }

        public Builder rack(String name) {
            rack = name;
            return this;
        }

        public Builder metadataVoters(int count) {
            metadataVoters = count;
            return this;
        }

        public Builder copyRate(long bytesPerSecond) {
            copyRate = bytesPerSecond;
            return this;
        }

        public Builder tlsCert(Path file) {
            tlsCert = file;
            return this;
        }

        public Builder tlsKey(Path file) {
            tlsKey = file;
            return this;
        }

        public Builder tlsCa(Path file) {
            tlsCa = file;
            return this;
        }

        public Builder tlsTerminated(boolean byProxy) {
            tlsTerminated = byProxy;
            return this;
        }

        public Builder adminTokenFile(Path file) {
            adminTokenFile = file;
            return this;
        }

        /** All five of the above at once. */
        public Builder security(SecuritySettings settings) {
            tlsCert = settings.tlsCert();
            tlsKey = settings.tlsKey();
            tlsCa = settings.tlsCa();
            tlsTerminated = settings.tlsTerminated();
            adminTokenFile = settings.adminTokenFile();
            return this;
        }

        /** Allows listening on other addresses than loopback, with neither encryption nor credentials. */
        public Builder insecure(boolean insecure) {
            this.insecure = insecure;
            return this;
        }

        public Builder allowedHosts(List<String> hosts) {
            allowedHosts = hosts;
            return this;
        }

        public Builder corsOrigins(List<String> origins) {
            corsOrigins = origins;
            return this;
        }

        public Builder journalBytes(long bytes) {
            journalBytes = bytes;
            return this;
        }

        public Builder segmentBytes(long bytes) {
            segmentBytes = bytes;
            return this;
        }

        public Builder scrubInterval(Duration interval) {
            scrubInterval = interval;
            return this;
        }

        /** Throws an {@link IllegalArgumentException} whose message is one line that names the setting. */
        public BrokerConfig build() {
            require(id >= 1, "--id must be 1 or more, not " + id);
            require(journalBytes >= 1 << 20, "--journal-bytes must be 1MiB or more");
            require(segmentBytes >= 64 << 10 && segmentBytes <= 1 << 30, "--segment-bytes must be from 64KiB to 1GiB");
            require(scrubInterval.toMillis() >= 100, "--scrub-interval must be 100ms or more");
            require(
                    rack.matches("[A-Za-z0-9._/-]{0,64}"),
                    "--rack must be up to 64 letters, digits, dots, dashes, underscores and slashes");
            require(
                    metadataVoters == 3 || metadataVoters == 5,
                    "--metadata-voters must be 3 or 5, not " + metadataVoters);
            require(copyRate >= 64 << 10, "--copy-rate must be 64KiB or more, or unlimited");
            SecuritySettings security = new SecuritySettings(tlsCert, tlsKey, tlsCa, tlsTerminated, adminTokenFile);
            Address http = listener("--listen", listen, security::requireSafeForClients);
            Address peer = listener("--peer-listen", peerListen, security::requireSafeForPeers);
            require(!http.equals(peer), "--listen and --peer-listen are both " + http + ". Give each its own port.");
            List<Address> founders =
                    peers.stream().map(text -> address("--peers", text)).toList();
            require(Set.copyOf(founders).size() == founders.size(), "--peers names an address twice");
            return new BrokerConfig(
                    id,
                    data,
                    http,
                    peer,
                    peerAdvertise == null ? null : advertisedToPeers(peerAdvertise),
                    founders,
                    url(http, security),
                    rack,
                    metadataVoters,
                    copyRate,
                    security,
                    List.copyOf(allowedHosts),
                    List.copyOf(corsOrigins),
                    journalBytes,
                    segmentBytes,
                    scrubInterval);
        }

        private Address listener(String flag, String text, Consumer<String> requireSafe) {
            Address address = address(flag, text);
            if (!resolve(flag, address).isLoopbackAddress() && !insecure) {
                requireSafe.accept(address.toString());
            }
            return address;
        }

        /** Not resolved: the name may exist only where the peers are, or only once this broker listens. */
        private static Address advertisedToPeers(String text) {
            Address address = address("--peer-advertise", text);
            require(
                    !address.socketHost().matches("[0.:]+"),
                    "--peer-advertise %s is no address that peers can be sent to. Name this host.".formatted(address));
            return address;
        }

        private URI url(Address http, SecuritySettings security) {
            if (advertise == null) {
                require(
                        !resolve("--listen", http).isAnyLocalAddress(),
                        "--listen %s is no address that clients can be sent to. Add --advertise %s://HOST:%d."
                                .formatted(http, security.scheme(), http.port()));
                return URI.create(security.scheme() + "://" + http);
            }
            require(
                    advertise.matches("https?://([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:.]+])(:\\d{1,5})?/?"),
                    "--advertise must be %s://HOST:PORT, not %s".formatted(security.scheme(), advertise));
            require(
                    advertise.startsWith("https:") || !security.encryptsClients(),
                    "--advertise must start with https://, since --tls-cert makes the client port speak TLS");
            return URI.create(advertise.replaceFirst("/$", ""));
        }

        private static InetAddress resolve(String flag, Address address) {
            try {
                return InetAddress.getByName(address.host());
            } catch (UnknownHostException e) {
                throw new IllegalArgumentException("%s: the host %s is unknown".formatted(flag, address.host()), e);
            }
        }

        private static Address address(String flag, String text) {
            try {
                return Address.parse(text);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(flag + ": " + e.getMessage(), e);
            }
        }

        private static void require(boolean condition, String message) {
            if (!condition) {
                throw new IllegalArgumentException(message);
            }
        }
    }
}
