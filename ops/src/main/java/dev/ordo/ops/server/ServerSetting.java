package dev.ordo.ops.server;

import dev.ordo.broker.BrokerConfig;
import dev.ordo.protocol.Units;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A broker's settings. {@code PEER_LISTEN} is {@code --peer-listen}, {@code ORDO_PEER_LISTEN} and {@code peer-listen}. */
enum ServerSetting {
    DATA("DIR", "The data directory, made if it is missing. Required."),
    ID("N", "This broker's number in its cluster. Default: 1."),
    LISTEN("HOST:PORT", "Where clients connect. Default: 127.0.0.1:7400."),
    PEER_LISTEN("HOST:PORT", "Where other brokers connect. Default: 127.0.0.1:7500."),
    PEERS(
            "HOST:PORT,...",
            "The founders' peer addresses. A broker that is not among them joins. Default: a cluster of one."),
    ADVERTISE("URL", "How clients reach this broker, if not at --listen."),
    PEER_ADVERTISE("HOST:PORT", "How other brokers reach this one, if not at --peer-listen."),
    RACK("NAME", "This broker's rack or zone. A shard's replicas spread over racks."),
    METADATA_VOTERS("3|5", "How many brokers hold the cluster's metadata. Default: 3."),
    COPY_RATE("SIZE|unlimited", "Bytes a second for copies of replicas. Default: 64MiB."),
    TLS_CERT("FILE", "This broker's certificate chain, in PEM."),
    TLS_KEY("FILE", "The certificate's private key, in PEM."),
    TLS_CA("FILE", "The authority that signs the brokers' certificates, in PEM."),
    TLS_TERMINATED(ServerSetting.SWITCH, "A proxy does the clients' TLS, so --listen serves plain HTTP."),
    ADMIN_TOKEN_FILE("FILE", "Holds the administrator's token. With it, every request needs a token."),
    INSECURE(ServerSetting.SWITCH, "Allow addresses other than loopback, with neither TLS nor credentials."),
    ALLOWED_HOSTS("HOST,...", "Further names that a request's Host header may hold."),
    CORS_ORIGINS("ORIGIN,...", "Sites whose pages may use this broker."),
    JOURNAL_BYTES("SIZE", "The journal's budget of disk space."),
    SEGMENT_BYTES("SIZE", "The size at which a shard starts a new segment."),
    SCRUB_INTERVAL("DURATION", "The pause between checks of a replica's files for damage. Default: 7d."),
    LOG_FORMAT("text|json", "How the log is written to standard error. Default: text.");

    /** The label of a setting whose flag needs no value. */
    static final String SWITCH = "true|false";

    final String label;
    final String description;

    ServerSetting(String label, String description) {
        this.label = label;
        this.description = description;
    }

    String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String flag() {
        return "--" + key();
    }

    String variable() {
        return "ORDO_" + name();
    }

    BrokerConfig.Builder apply(BrokerConfig.Builder config, String value) {
        return switch (this) {
            case DATA -> config; // The builder starts from it.
            case LOG_FORMAT -> config; // The process's, not the broker's.
            case ID -> config.id(number(value));
            case LISTEN -> config.listen(value);
            case PEER_LISTEN -> config.peerListen(value);
            case PEERS -> config.peers(list(value));
            case ADVERTISE -> config.advertise(value);
            case PEER_ADVERTISE -> config.peerAdvertise(value);
            case RACK -> config.rack(value);
            case METADATA_VOTERS -> config.metadataVoters(number(value));
            case COPY_RATE -> config.copyRate(rate(value));
            case TLS_CERT -> config.tlsCert(file(value));
            case TLS_KEY -> config.tlsKey(file(value));
            case TLS_CA -> config.tlsCa(file(value));
            case TLS_TERMINATED -> config.tlsTerminated(truth(value));
            case ADMIN_TOKEN_FILE -> config.adminTokenFile(file(value));
            case INSECURE -> config.insecure(truth(value));
            case ALLOWED_HOSTS -> config.allowedHosts(list(value));
            case CORS_ORIGINS -> config.corsOrigins(list(value));
            case JOURNAL_BYTES -> config.journalBytes(Units.parseSize(value));
            case SEGMENT_BYTES -> config.segmentBytes(Units.parseSize(value));
            case SCRUB_INTERVAL -> config.scrubInterval(Units.parseDuration(value));
        };
    }

    private static int number(String value) {
        if (!value.matches("[0-9]{1,9}")) {
            throw new IllegalArgumentException("'" + value + "' is not a whole number of up to nine digits");
        }
        return Integer.parseInt(value);
    }

    private static long rate(String value) {
        return value.equalsIgnoreCase("unlimited")
                ? BrokerConfig.UNLIMITED
                : Units.parseSize(value.replaceFirst("/s$", ""));
    }

    private static Path file(String value) {
        if (value.isEmpty()) {
            throw new IllegalArgumentException("no file is named");
        }
        return Path.of(value);
    }

    private static boolean truth(String value) {
        if (!value.matches("(?i)true|false")) {
            throw new IllegalArgumentException("'" + value + "' is neither true nor false");
        }
        return Boolean.parseBoolean(value);
    }

    private static List<String> list(String value) {
        return Arrays.stream(value.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
