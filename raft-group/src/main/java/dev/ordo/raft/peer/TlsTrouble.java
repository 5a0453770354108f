package dev.ordo.raft.peer;

import io.netty.handler.ssl.NotSslRecordException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Why TLS failed between two brokers, in words that follow the other one's name. */
final class TlsTrouble {
    private static final String SAME_FLAGS = "Give every broker --tls-cert, --tls-key and --tls-ca";
    static final String NO_TLS = "does not use TLS, and this broker does. " + SAME_FLAGS;
    static final String NEEDS_TLS = "uses TLS, and this broker does not. " + SAME_FLAGS;

    /** The JDK and BoringSSL tell these apart only by their messages. */
    private static final Pattern NO_CERTIFICATE =
            Pattern.compile("empty (client )?certificate chain|peer_did_not_return_a_certificate");

    private static final Pattern CERTIFICATE_ALERT = Pattern.compile("alert.*(certificate|unknown_ca|decrypt_error)");

    private TlsTrouble() {}

    /** Null if the connection merely broke, as it does when a broker stops. */
    static @Nullable String explain(Throwable failure, SSLSession session) {
        List<Throwable> causes = new ArrayList<>();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            causes.add(cause);
        }
        if (causes.stream().anyMatch(NotSslRecordException.class::isInstance)) {
            return NO_TLS;
        }
        if (causes.stream().anyMatch(CertificateExpiredException.class::isInstance)) {
            return "has an expired certificate. Renew its --tls-cert, which needs no restart";
        }
        if (causes.stream().anyMatch(CertificateNotYetValidException.class::isInstance)) {
            return "has a certificate that is not valid yet. Check both clocks";
        }
        if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return "has the wrong certificate: it is not signed by --tls-ca, or not for both serverAuth and clientAuth";
        }
        String said = causes.stream()
                .filter(SSLException.class::isInstance)
                .map(Throwable::getMessage)
                .toList()
                .toString()
                .toLowerCase(Locale.ROOT);
        if (NO_CERTIFICATE.matcher(said).find()) {
            return "shows no certificate, or none that is signed by --tls-ca. " + SAME_FLAGS;
        }
        return CERTIFICATE_ALERT.matcher(said).find() ? ownRefused(session.getLocalCertificates()) : null;
    }

    private static String ownRefused(Certificate @Nullable [] own) {
        if (own != null && own.length > 0 && own[0] instanceof X509Certificate certificate) {
            Instant end = certificate.getNotAfter().toInstant();
            if (end.isBefore(Instant.now())) {
                return "refuses this broker's certificate, which expired at %s. Renew --tls-cert, which needs no restart"
                        .formatted(end);
            }
        }
        return "refuses this broker's certificate. It must be signed by that broker's --tls-ca, for both serverAuth and clientAuth";
    }
}
