package dev.ordo.raft.peer;

import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.ordo.raft.TestHost;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslProvider;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.net.Socket;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

class PeerTlsTest extends Hosts {
    private final X509Bundle authority = authority("CN=cluster");
    private final X509Bundle publicAuthority = authority("CN=public");
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Logger log = (Logger) LoggerFactory.getLogger(Refusals.class);
    private final AppenderBase<ILoggingEvent> listener = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            warnings.add(event.getFormattedMessage());
        }
    };
    private SslProvider engine = SslProvider.JDK;

    PeerTlsTest() throws Exception {}

    @BeforeEach
    void listen() {
        listener.start();
        log.addAppender(listener);
    }

    @AfterEach
    void stopListening() {
        log.detachAppender(listener);
    }

    @ParameterizedTest
    @EnumSource(names = {"JDK", "OPENSSL"})
    void onlyABrokersCertificateGetsAMessageDecodedAndBothEndsHearWhy(SslProvider provider) throws Exception {
        assumeTrue(provider == SslProvider.JDK || OpenSsl.isAvailable());
        engine = provider;
        TestHost member = startWith("a", 1, tls(broker().buildIssuedBy(authority)));

        assertRefused(member, null, "does not use TLS", "uses TLS, and this broker does not");
        assertRefused(member, expired(), "has an expired certificate", "this broker's certificate, which expired");
        assertRefused(
                member,
                marked().addExtendedKeyUsageClientAuth().buildIssuedBy(authority),
                "is not for both serverAuth and clientAuth",
                "is not for both serverAuth and clientAuth");
        assertRefused(member, unmarked().buildIssuedBy(authority), "lacks the DNS name", "lacks the DNS name");
        assertRefused(
                member,
                marked().addExtendedKeyUsageServerAuth().buildIssuedBy(authority),
                "not signed by --tls-ca, or not for both",
                "refuses this broker's certificate");
        warnings.clear();
        callWithoutCertificate();
        awaitWarning("shows no certificate");
        TestHost foreign = startWith("foreign", 2, tls(broker().buildIssuedBy(publicAuthority)));
        awaitRefusal(foreign, "refuses this broker's certificate");
        stop(foreign);
        assertThat(member.network.traffic().messagesReceived()).isZero();

        TestHost proper = startWith("b", 2, tls(broker().buildIssuedBy(authority)));
        takeIn(member, proper, 5);
        awaitConnected(member, proper);
    }

    @Test
    void aBrokerWithTlsSaysWhatIsWrongWithTheOneThatItDials() throws Exception {
        TestHost plain = startWith("a", 1, null);
        TestHost caller = startWith("b", 2, tls(broker().buildIssuedBy(authority)));

        awaitRefusal(caller, "The broker at " + peers.get(0), "does not use TLS");
        awaitWarning("A caller on the peer port, from 127.0.0.1, uses TLS");
        assertThat(plain.network.traffic().messagesReceived()).isZero();
    }

    @Test
    @Tag("long")
    void aPrivateAuthorityNeedsNoMarkAndAPublicOneMakesNoPeer() throws Exception {
        TestHost first = startWith("a", 1, tls(unmarked().buildIssuedBy(authority)));
        TestHost second = startWith("b", 2, tls(unmarked().buildIssuedBy(authority)));
        takeIn(first, second, 5);
        awaitConnected(first, second);
        stopAll();

        startWith("a", 1, tls(unmarked().buildIssuedBy(publicAuthority), publicAuthority));
        TestHost anyone = startWith("b", 2, tls(unmarked().buildIssuedBy(publicAuthority), publicAuthority));

        awaitRefusal(anyone, "is from a public authority");
    }

    @Test
    @Tag("long")
    void aRenewedCertificateNeedsNoRestartAndTheTroubleIsLoggedOnce() throws Exception {
        PeerTls tls = tls(expired());
        TestHost first = startWith("a", 1, tls);
        TestHost second = startWith("b", 2, tls(broker().buildIssuedBy(authority)));
        awaitRefusal(second, "has an expired certificate");
        tls.reload(broker().buildIssuedBy(publicAuthority).toKeyManagerFactory(), authority.toTrustManagerFactory());
        awaitRefusal(second, "has the wrong certificate");
        tls.reload(expired().toKeyManagerFactory(), authority.toTrustManagerFactory());
        awaitRefusal(second, "has an expired certificate");

        tls.reload(broker().buildIssuedBy(authority).toKeyManagerFactory(), authority.toTrustManagerFactory());

        takeIn(first, second, 5);
        awaitConnected(first, second);
        assertThat(second.network.refusals()).isEmpty();
        assertThat(warnings).doesNotHaveDuplicates();
    }

    private void assertRefused(TestHost member, @Nullable X509Bundle certificate, String logged, String told)
            throws Exception {
        TestHost caller = startWith("b", 2, certificate == null ? null : tls(certificate));
        awaitRefusal(caller, told);
        awaitWarning("A caller on the peer port", logged);
        stop(caller);
        assertThat(member.network.applicants()).isEmpty();
    }

    private void awaitWarning(String... words) {
        await().untilAsserted(() ->
                assertThat(warnings).anySatisfy(line -> assertThat(line).contains(words)));
    }

    private void callWithoutCertificate() throws Exception {
        SSLContext anonymous = SSLContext.getInstance("TLS");
        anonymous.init(null, authority.toTrustManagerFactory().getTrustManagers(), null);
        try (Socket socket = anonymous
                .getSocketFactory()
                .createSocket(peers.get(0).host(), peers.get(0).port())) {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        } catch (IOException refused) {
            // By an alert or by a reset, whichever comes first.
        }
    }

    /** Broker 1 is a cluster of one, which any other tries to join. */
    private TestHost startWith(String directory, int id, @Nullable PeerTls tls) {
        PeerPort port = new PeerPort(peers.get(id - 1), null, "test", tls);
        TestHost host = start(directory, id, port, id == 1 ? List.of() : peers.subList(0, 1));
        if (id == 1) {
            host.formation.admitted().join();
        }
        return host;
    }

    private PeerTls tls(X509Bundle own) throws Exception {
        return tls(own, authority);
    }

    private PeerTls tls(X509Bundle own, X509Bundle trusted) throws Exception {
        return new PeerTls(
                own.toKeyManagerFactory(),
                trusted.toTrustManagerFactory(),
                publicAuthority.toTrustManagerFactory(),
                engine);
    }

    private X509Bundle expired() throws Exception {
        return broker().notBefore(Instant.now().minus(2, DAYS))
                .notAfter(Instant.now().minus(1, DAYS))
                .buildIssuedBy(authority);
    }

    private static CertificateBuilder broker() {
        return unmarked().addSanDnsName(PeerTls.PEER_NAME);
    }

    private static CertificateBuilder marked() {
        return new CertificateBuilder().subject("CN=other").addSanDnsName(PeerTls.PEER_NAME);
    }

    private static CertificateBuilder unmarked() {
        return new CertificateBuilder()
                .subject("CN=broker")
                .addExtendedKeyUsageServerAuth()
                .addExtendedKeyUsageClientAuth();
    }

    private static X509Bundle authority(String name) throws Exception {
        return new CertificateBuilder()
                .subject(name)
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
    }
}
