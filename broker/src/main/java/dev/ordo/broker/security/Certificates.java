package dev.ordo.broker.security;

import static dev.ordo.protocol.ProblemException.invalid;

import dev.ordo.protocol.Pem;
import dev.ordo.protocol.Tls;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.ServerSSLOptions;
import io.vertx.core.net.impl.KeyStoreHelper;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** A broker's key, its chain and the authorities of its peers, known to fit together and to be valid when they were read. */
public final class Certificates {
    private final List<X509Certificate> chain;
    private final PemKeyCertOptions identity;
    private final PemTrustOptions trust = new PemTrustOptions();

    /** Throws an {@code invalid_request} that names the file at fault. */
    Certificates(Vertx vertx, Path cert, Path key, @Nullable Path ca, Function<Path, String> contents) {
        List<X509Certificate> given = new Pem(cert, contents.apply(cert)).certificates();
        // Some tools write a chain from the root down.
        chain = given.stream()
                .sorted(Comparator.comparing(certificate -> given.stream().anyMatch(other -> signs(certificate, other))))
                .toList();
        identity = new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(Pem.format(chain)))
                .setKeyValue(Buffer.buffer(new Pem(key, contents.apply(key)).privateKey()));
        requireKeyOfLeaf(vertx, cert, key);
        requireCurrent(cert);
        if (ca != null) {
            List<X509Certificate> authorities = new Pem(ca, contents.apply(ca)).certificates();
            requireTrusted(authorities, cert, ca);
            trust.addCertValue(Buffer.buffer(Pem.format(authorities)));
        }
    }

    /** For the client port, where callers show tokens and no certificates. */
    public ServerSSLOptions forClients() {
        return new ServerSSLOptions().setKeyCertOptions(identity);
    }

    public ServerSSLOptions peerServer() {
        return forClients().setTrustOptions(trust).setClientAuth(ClientAuth.REQUIRED);
    }

    public ClientSSLOptions peerClient() {
        return new ClientSSLOptions()
                .setKeyCertOptions(identity)
                .setTrustOptions(trust)
                .setHostnameVerificationAlgorithm("HTTPS");
    }

    public Instant expiry() {
        return chain.get(0).getNotAfter().toInstant();
    }

    private static boolean signs(X509Certificate issuer, X509Certificate other) {
        return !issuer.equals(other) && issuer.getSubjectX500Principal().equals(other.getIssuerX500Principal());
    }

    private void requireKeyOfLeaf(Vertx vertx, Path cert, Path key) {
        boolean matches;
        try {
            KeyStore store = identity.loadKeyStore(vertx);
            char[] password = KeyStoreHelper.DUMMY_PASSWORD.toCharArray();
            matches = matches((PrivateKey) store.getKey(store.aliases().nextElement(), password), chain.get(0));
        } catch (Exception unusable) {
            throw invalid("the key in %s is damaged, is neither RSA nor EC, or is not that of the certificate in %s"
                    .formatted(key, cert));
        }
        if (!matches) {
            throw invalid(
                    "the key in %s is not that of the certificate in %s; give a pair that was made together"
                            .formatted(key, cert));
        }
    }

    private static boolean matches(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        return signature.verify(signed);
    }

    private void requireCurrent(Path cert) {
        Instant start = chain.get(0).getNotBefore().toInstant();
        if (expiry().isBefore(Instant.now())) {
            throw invalid("the certificate in %s expired at %s; renew it".formatted(cert, expiry()));
        }
        if (start.isAfter(Instant.now())) {
            throw invalid("the certificate in %s is not valid before %s; check this machine's clock".formatted(cert, start));
        }
    }

    /** The peers have the same authorities, and would turn this broker away. */
    private void requireTrusted(List<X509Certificate> authorities, Path cert, Path ca) {
        try {
            ((X509TrustManager) Tls.trusting(authorities).getTrustManagers()[0])
                    .checkServerTrusted(chain.toArray(X509Certificate[]::new), "UNKNOWN");
        } catch (CertificateException e) {
            throw invalid(
                    "no authority in %s vouches for the certificate in %s, which is from %s; add that one, or what the chain lacks (%s)"
                            .formatted(ca, cert, chain.get(0).getIssuerX500Principal(), e.getMessage()));
        }
    }
}
