package dev.ordo.broker.security;

import static dev.ordo.protocol.ProblemException.invalid;

import dev.ordo.protocol.Pem;
import dev.ordo.protocol.Tls;
import dev.ordo.raft.peer.PeerTls;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** A broker's key, its chain and the authorities of its peers, known to fit together and to be valid when they were read. */
public final class Certificates {
    /** The DNS name that marks a certificate as a broker's. */
    public static final String PEER_NAME = PeerTls.PEER_NAME;

    private final List<X509Certificate> chain;
    private final PemKeyCertOptions identity;
    private final KeyManagerFactory keys;
    private final TrustManagerFactory authorities;

    /** Throws an {@code invalid_request} that names the file at fault. */
    Certificates(Vertx vertx, Path cert, Path key, @Nullable Path ca, Function<Path, String> contents) {
        chain = leafFirst(new Pem(cert, contents.apply(cert)).certificates());
        identity = new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(Pem.format(chain)))
                .setKeyValue(Buffer.buffer(new Pem(key, contents.apply(key)).privateKey()));
        keys = keyOfLeaf(vertx, cert, key);
        requireCurrent(cert);
        authorities = Tls.trusting(ca == null ? List.of() : new Pem(ca, contents.apply(ca)).certificates());
        if (ca != null) {
            requireTrusted(cert, ca);
        }
    }

    /** For the client port, where callers show tokens and no certificates. */
    public ServerSSLOptions forClients() {
        return new ServerSSLOptions().setKeyCertOptions(identity);
    }

    KeyManagerFactory keys() {
        return keys;
    }

    TrustManagerFactory authorities() {
        return authorities;
    }

    public Instant expiry() {
        return chain.get(0).getNotAfter().toInstant();
    }

    boolean hasExpired() {
        return expiry().isBefore(Instant.now());
    }

    /** Tools write chains in either order. What does not lead up from the leaf is left out. */
    private static List<X509Certificate> leafFirst(List<X509Certificate> given) {
        List<X509Certificate> chain = new ArrayList<>();
        Optional<X509Certificate> next = given.stream()
                .filter(candidate -> given.stream().noneMatch(other -> signs(candidate, other)))
                .findFirst()
                .or(() -> given.stream().findFirst());
        while (next.isPresent()) {
            X509Certificate last = next.get();
            chain.add(last);
            next = given.stream()
                    .filter(issuer -> signs(issuer, last) && !chain.contains(issuer))
                    .findFirst();
        }
        return chain;
    }

    private static boolean signs(X509Certificate issuer, X509Certificate other) {
        return !issuer.equals(other) && issuer.getSubjectX500Principal().equals(other.getIssuerX500Principal());
    }

    private KeyManagerFactory keyOfLeaf(Vertx vertx, Path cert, Path key) {
        try {
            KeyManagerFactory loaded = identity.getKeyManagerFactory(vertx);
            X509KeyManager manager = (X509KeyManager) loaded.getKeyManagers()[0];
            String alias = manager.chooseServerAlias(chain.get(0).getPublicKey().getAlgorithm(), null, null);
            if (matches(manager.getPrivateKey(alias), chain.get(0))) {
                return loaded;
            }
        } catch (Exception unusable) {
            throw invalid("the key in %s is damaged, is neither RSA nor EC, or is not that of the certificate in %s"
                    .formatted(key, cert));
        }
        throw invalid("the key in %s is not that of the certificate in %s; give a pair that was made together"
                .formatted(key, cert));
    }

    private static boolean matches(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        Signature signature =
                Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        return signature.verify(signed);
    }

    private void requireCurrent(Path cert) {
        Instant start = chain.get(0).getNotBefore().toInstant();
        if (hasExpired()) {
            throw invalid("the certificate in %s expired at %s; renew it".formatted(cert, expiry()));
        }
        if (start.isAfter(Instant.now())) {
            throw invalid(
                    "the certificate in %s is not valid before %s; check this machine's clock".formatted(cert, start));
        }
    }

    /** The peers have the same authorities, and would turn this broker away. */
    private void requireTrusted(Path cert, Path ca) {
        try {
            ((X509TrustManager) authorities.getTrustManagers()[0])
                    .checkServerTrusted(chain.toArray(X509Certificate[]::new), "UNKNOWN");
        } catch (CertificateException e) {
            throw invalid(
                    "no authority in %s vouches for the certificate in %s, which is from %s; add that one, or what the chain lacks (%s)"
                            .formatted(ca, cert, chain.get(0).getIssuerX500Principal(), e.getMessage()));
        }
    }
}
