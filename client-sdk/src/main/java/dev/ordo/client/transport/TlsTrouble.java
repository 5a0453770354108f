package dev.ordo.client.transport;

import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Says in plain words why a TLS handshake failed. */
final class TlsTrouble {
    private TlsTrouble() {}

    /** Empty for a failure that is not TLS's own, such as a refused connection. */
    static Optional<String> explain(BrokerUrl url, Throwable failure) {
        if (isAboutCertificate(failure)) {
            return Optional.of("the certificate of %s %s".formatted(url, fault(url, failure)));
        }
        return causes(failure)
                .filter(SSLException.class::isInstance)
                .map(cause -> String.valueOf(cause.getMessage()))
                .filter(message -> message.matches("(?s).*(nrecognized SSL message|not an SSL/TLS record).*"))
                .findFirst()
                .map(plain ->
                        "%s does not speak TLS; write http://, or start the broker with --tls-cert".formatted(url));
    }

    static String orSilence(BrokerUrl url, Throwable failure) {
        return explain(url, failure).orElse("no broker answers at %s (%s)".formatted(url, failure.getMessage()));
    }

    static boolean isAboutCertificate(Throwable failure) {
        return has(failure, CertificateException.class);
    }

    private static String fault(BrokerUrl url, Throwable failure) {
        if (has(failure, CertificateExpiredException.class)) {
            return "has expired; renew it";
        }
        if (has(failure, CertificateNotYetValidException.class)) {
            return "is not valid yet; check the clocks";
        }
        if (has(failure, CertPathBuilderException.class) || has(failure, CertPathValidatorException.class)) {
            return "is not from an authority that this client trusts; give the cluster's ca.pem with --ca or ORDO_CA";
        }
        return "is not for the name '%s'; use a name that it lists, or have one made for this name (%s)"
                .formatted(url.host(), failure.getMessage());
    }

    private static boolean has(Throwable failure, Class<?> type) {
        return causes(failure).anyMatch(type::isInstance);
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }
}
