package dev.ordo.raft.peer;

import io.netty.buffer.PooledByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * This broker's certificate for the peer port, and whose certificates make a peer.
 *
 * <p>A peer can read and write everything, so the authority's signature is not enough: the same authority may sign for
 * web servers and for clients. Host names are not compared, since a broker's address may change.
 */
public final class PeerTls {
    /** Marks a certificate as a broker's. No public authority may sign a name under {@code .internal}. */
    public static final String PEER_NAME = "peer.ordo.internal";

    /** The authority signed the certificate, but not for a broker. The message says what it is or lacks. */
    static final class NotAPeerException extends CertificateException {
        NotAPeerException(String message) {
            super(message);
        }
    }

    private record Contexts(SslContext calling, SslContext answering) {}

    private static final String PROTOCOL = "TLSv1.3";
    private static final List<String> SERVER_AND_CLIENT_AUTH = List.of("1.3.6.1.5.5.7.3.1", "1.3.6.1.5.5.7.3.2");
    private static final Integer DNS_NAME = 2;

    private final X509TrustManager publicAuthorities;
    private final SslProvider engine;
    private volatile Contexts contexts;

    /** Uses BoringSSL where that loads. It reads the JVM's list of public authorities from the disk. */
    public PeerTls(KeyManagerFactory own, TrustManagerFactory authorities) {
        this(own, authorities, authoritiesOfJvm(), SslContext.defaultServerProvider());
    }

    PeerTls(
            KeyManagerFactory own,
            TrustManagerFactory authorities,
            TrustManagerFactory publicAuthorities,
            SslProvider engine) {
        this.engine = engine;
        this.publicAuthorities = (X509TrustManager) publicAuthorities.getTrustManagers()[0];
        contexts = contexts(own, authorities);
    }

    /** Holds for connections from now on. Those that are open stay so. */
    public void reload(KeyManagerFactory own, TrustManagerFactory authorities) {
        contexts = contexts(own, authorities);
    }

    /** It is told no host, so it resumes no session, and each connection has its certificates checked afresh. */
    SslHandler newHandler(boolean calling) {
        Contexts now = contexts;
        return (calling ? now.calling() : now.answering()).newHandler(PooledByteBufAllocator.DEFAULT);
    }

    /** For a session whose handshake has succeeded, so that the authority is known to have signed. */
    void checkPeer(SSLSession session) throws CertificateException, SSLException {
        X509Certificate[] chain = Arrays.stream(session.getPeerCertificates())
                .map(X509Certificate.class::cast)
                .toArray(X509Certificate[]::new);
        List<String> usages = chain[0].getExtendedKeyUsage();
        if (usages != null && !usages.containsAll(SERVER_AND_CLIENT_AUTH)) {
            throw new NotAPeerException("is not for both serverAuth and clientAuth, as a broker's must be");
        }
        if (hasPeerName(chain[0])) {
            return;
        }
        if (hasPeerName((X509Certificate) session.getLocalCertificates()[0])) {
            throw new NotAPeerException("lacks the DNS name " + PEER_NAME + ", which marks this cluster's brokers");
        }
        if (isPublic(chain)) {
            throw new NotAPeerException(
                    "is from a public authority, which signs for anyone. Use a private one for peers");
        }
    }

    private boolean isPublic(X509Certificate[] chain) {
        if (publicAuthorities.getAcceptedIssuers().length == 0) {
            return false;
        }
        try {
            publicAuthorities.checkServerTrusted(chain, "UNKNOWN");
            return true;
        } catch (CertificateException unknownToThePublic) {
            return false;
        }
    }

    private static boolean hasPeerName(X509Certificate certificate) throws CertificateParsingException {
        Collection<List<?>> names = certificate.getSubjectAlternativeNames();
        return names != null && names.contains(List.of(DNS_NAME, PEER_NAME));
    }

    private Contexts contexts(KeyManagerFactory own, TrustManagerFactory authorities) {
        try {
            return new Contexts(
                    SslContextBuilder.forClient()
                            .keyManager(own)
                            .trustManager(authorities)
                            .endpointIdentificationAlgorithm(null)
                            .protocols(PROTOCOL)
                            .sslProvider(engine)
                            .build(),
                    SslContextBuilder.forServer(own)
                            .trustManager(authorities)
                            .clientAuth(ClientAuth.REQUIRE)
                            .protocols(PROTOCOL)
                            .sslProvider(engine)
                            .build());
        } catch (SSLException e) {
            throw new IllegalArgumentException("The certificate cannot serve the peer port: " + e.getMessage(), e);
        }
    }

    private static TrustManagerFactory authoritiesOfJvm() {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
            return factory;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot read the JVM's certificate authorities", e);
        }
    }
}
