package dev.ordo.broker.security;

import static java.util.Objects.requireNonNull;

import dev.ordo.protocol.ProblemException;
import dev.ordo.raft.peer.PeerTls;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.handler.ssl.OpenSsl;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker's certificates and admin token, read again every second. */
public final class Credentials implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Credentials.class);

    private final SecuritySettings settings;
    private final @Nullable Reloading<Certificates> certificates;
    private final @Nullable Reloading<AdminToken> adminToken;
    private final ScheduledExecutorService reloader =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("ordo-credentials", true));

    /** Throws a {@link ProblemException} that names the file and the cure. */
    public Credentials(Vertx vertx, SecuritySettings settings, MeterRegistry meters) {
        this.settings = settings;
        certificates = settings.tlsCert() == null ? null : loadCertificates(vertx, settings, meters);
        Path tokenFile = settings.adminTokenFile();
        adminToken = tokenFile == null
                ? null
                : new Reloading<>(
                        "admin token",
                        List.of(tokenFile),
                        contents -> AdminToken.parse(tokenFile, contents.apply(tokenFile)),
                        token -> false);
        settings.openPeerPort().ifPresent(LOG::warn);
        Gauge.builder("ordo.credentials.rejected", () -> troubles().size())
                .description("Above 0 while the files of the certificates or the admin token cannot be used")
                .register(meters);
        sources().forEach(source -> reloader.scheduleWithFixedDelay(source::check, 1, 1, TimeUnit.SECONDS));
    }

    /** Null if the client port has no TLS. */
    public @Nullable Reloading<Certificates> forClients() {
        return settings.encryptsClients() ? certificates : null;
    }

    /** Null if the peer port has no TLS. */
    public @Nullable PeerTls forPeers() {
        if (certificates == null || !settings.encryptsPeers()) {
            return null;
        }
        Certificates first = certificates.get();
        PeerTls tls = new PeerTls(first.keys(), first.authorities());
        certificates.onReload(fresh -> tls.reload(fresh.keys(), fresh.authorities()));
        return tls;
    }

    public Gate gate(Tokens tokens) {
        return new Gate(adminToken, tokens, InstantSource.system());
    }

    /** A sentence for each kind of file whose present contents were turned down, or have expired. */
    public List<String> troubles() {
        return sources().flatMap(source -> source.trouble().stream()).toList();
    }

    @Override
    public void close() {
        reloader.shutdown();
    }

    private Stream<Reloading<?>> sources() {
        return Stream.<@Nullable Reloading<?>>of(certificates, adminToken).filter(Objects::nonNull);
    }

    private static Reloading<Certificates> loadCertificates(
            Vertx vertx, SecuritySettings settings, MeterRegistry meters) {
        if (!OpenSsl.isAvailable()) {
            LOG.info(
                    "TLS runs on Java's own engine, which takes more CPU: BoringSSL did not load ({})",
                    String.valueOf(OpenSsl.unavailabilityCause()));
        }
        Path cert = requireNonNull(settings.tlsCert());
        Path key = requireNonNull(settings.tlsKey());
        Path ca = settings.tlsCa();
        Reloading<Certificates> loaded = new Reloading<>(
                "certificate",
                ca == null ? List.of(cert, key) : List.of(cert, key, ca),
                contents -> new Certificates(vertx, cert, key, ca, contents),
                Certificates::hasExpired);
        Gauge.builder(
                        "ordo.tls.certificate.expiry.timestamp",
                        () -> loaded.get().expiry().getEpochSecond())
                .description("When the certificate in use expires, in seconds since the epoch")
                .baseUnit("seconds")
                .register(meters);
        return loaded;
    }
}
