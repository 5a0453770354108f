package dev.ordo.broker.security;

import static dev.ordo.broker.security.TestAuthority.broker;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.broker.http.FakeCore;
import dev.ordo.broker.http.FakeTokens;
import dev.ordo.protocol.Pem;
import dev.ordo.protocol.ProblemException;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.pkitesting.X509Bundle;
import io.vertx.core.Vertx;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CredentialsTest {
    private static final Vertx VERTX = Vertx.vertx();

    private TestAuthority files;

    @BeforeEach
    void certify(@TempDir Path directory) throws Exception {
        files = new TestAuthority(directory);
    }

    @AfterAll
    static void stopVertx() {
        VERTX.close().await();
    }

    static Stream<Named<Function<String, byte[]>>> waysToSave() {
        return Stream.of(
                Named.of("CRLF", text -> text.replaceAll("\r?\n", "\r\n").getBytes(UTF_8)),
                Named.of("CR", text -> text.replaceAll("\r?\n", "\r").getBytes(UTF_8)),
                Named.of("byte-order mark", text -> ("\uFEFF" + text).getBytes(UTF_8)),
                Named.of("UTF-16", text -> text.getBytes(UTF_16)),
                Named.of("no last newline", text -> text.strip().getBytes(UTF_8)),
                Named.of("indented, among blank lines", text -> ("\n" + text.indent(4) + "\n").getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("waysToSave")
    void filesWorkAsPeopleSaveThem(Function<String, byte[]> save) throws Exception {
        for (Path file : List.of(files.cert, files.key, files.ca, files.token)) {
            Files.write(file, save.apply(Files.readString(file)));
        }

        try (Credentials credentials = load()) {
            assertThat(credentials.gate(new FakeTokens(new FakeCore())).identify("Bearer " + TestAuthority.ADMIN))
                    .isCompleted();
        }
    }

    @Test
    void keysMayBeRsaOrEcInEitherLayout() throws Exception {
        X509Bundle rsa = broker().rsa2048().buildIssuedBy(files.root);
        files.install(rsa);
        loads();
        Files.writeString(
                files.key,
                Pem.format("RSA PRIVATE KEY", pkcs8(rsa).getPrivateKey().getOctets()));
        loads();

        X509Bundle ec = broker().ecp256().buildIssuedBy(files.root);
        files.install(ec);
        PrivateKeyInfo info = pkcs8(ec);
        ECPrivateKey sec1 = new ECPrivateKey(
                256,
                ECPrivateKey.getInstance(info.parsePrivateKey()).getKey(),
                info.getPrivateKeyAlgorithm().getParameters());
        Files.writeString(
                files.key, Pem.format("EC PARAMETERS", new byte[8]) + Pem.format("EC PRIVATE KEY", sec1.getEncoded()));
        loads();
    }

    @Test
    void aChainMayComeInAnyOrderAndShareAFileWithTheKey() throws Exception {
        X509Bundle middle = TestAuthority.authority("CN=middle").buildIssuedBy(files.root);
        X509Bundle leaf = broker().buildIssuedBy(middle);
        files.install(leaf);
        refuses("no authority in", "CN=middle");

        for (String chain : List.of(
                leaf.getCertificatePEM() + middle.getCertificatePEM(),
                files.root.getCertificatePEM() + middle.getCertificatePEM() + leaf.getCertificatePEM())) {
            String all = "Bag Attributes\n  friendlyName: b\n" + leaf.getPrivateKeyPEM() + chain;
            Files.writeString(files.cert, all);
            Files.writeString(files.key, all);
            loads();
        }
    }

    @Test
    void whatIsWrongWithACertificateIsSaid() throws Exception {
        Instant now = Instant.now();
        files.install(broker().notBefore(now.minus(2, DAYS))
                .notAfter(now.minus(1, DAYS))
                .buildIssuedBy(files.root));
        refuses("cert.pem expired at");
        files.install(broker().notAfter(now.plus(2, DAYS))
                .notBefore(now.plus(1, DAYS))
                .buildIssuedBy(files.root));
        refuses("not valid before");
        Files.writeString(files.cert, files.root.getCertificatePEM());
        refuses("key.pem is not that of the certificate");
        Files.writeString(files.cert, files.root.getCertificatePEM().substring(0, 200));
        refuses("cert.pem is cut short");
        Files.write(files.cert, files.root.getCertificate().getEncoded());
        refuses("cert.pem holds no certificate", "PEM");
        Files.delete(files.cert);
        refuses("there is no file", "cert.pem");
    }

    @Test
    void whatIsWrongWithAKeyIsSaid() throws Exception {
        Files.writeString(files.key, Pem.format("ENCRYPTED PRIVATE KEY", new byte[64]));
        refuses("has a passphrase", "openssl pkey");
        Files.writeString(files.key, Pem.format("PRIVATE KEY", new byte[64]));
        refuses("key.pem is damaged");
        Files.copy(files.cert, files.key, StandardCopyOption.REPLACE_EXISTING);
        refuses("holds 0 private keys");
    }

    @Test
    void anAdminTokenMustBeOneLongWordAndIsNeverQuoted() throws Exception {
        Files.writeString(files.token, "\n");
        refuses("admin-token is empty");
        Files.writeString(files.token, "hunter2");
        refuses("could be guessed");
        Files.writeString(files.token, "hunter2-hunter2-hunter2\nand a second line");
        assertThatThrownBy(this::load).hasMessageContaining("one word").hasMessageNotContaining("hunter2");
    }

    @Test
    void halfOfANewPairLeavesTheOldOneInUse() throws Exception {
        Reloading<Certificates> source = new Reloading<>(
                "certificate",
                List.of(files.cert, files.key),
                contents -> new Certificates(VERTX, files.cert, files.key, null, contents),
                Certificates::hasExpired);
        Certificates old = source.get();
        List<Certificates> heard = new ArrayList<>();
        source.onReload(heard::add);
        X509Bundle next = broker().buildIssuedBy(files.root);

        Files.writeString(files.cert, next.getCertificatePEM());
        source.check();
        assertThat(source.get()).isSameAs(old);
        assertThat(source.trouble().orElseThrow()).contains("Still using the old certificate", "key.pem");

        Files.writeString(files.key, next.getPrivateKeyPEM());
        source.check();
        source.check();
        assertThat(source.trouble()).isEmpty();
        assertThat(heard).containsExactly(old, source.get()).doesNotHaveDuplicates();
    }

    @Test
    void whatExpiresInUseIsTroubleUntilItsFileIsRenewed() throws Exception {
        List<String> expired = new ArrayList<>();
        Function<Function<Path, String>, String> parser = contents -> {
            String text = contents.apply(files.token);
            if (expired.contains(text)) {
                throw ProblemException.invalid("it has expired");
            }
            return text;
        };
        Reloading<String> source = new Reloading<>("text", List.of(files.token), parser, expired::contains);

        expired.add(source.get());
        source.check();
        assertThat(source.trouble()).hasValue("Still using the old text: it has expired");

        Files.writeString(files.token, "renewed");
        source.check();
        assertThat(source.trouble()).isEmpty();
        assertThat(source.get()).isEqualTo("renewed");
    }

    @Test
    void tokensWithAPlainPeerPortAreWarnedOf() {
        assertThat(new SecuritySettings(files.cert, files.key, null, false, files.token)
                        .openPeerPort()
                        .orElseThrow())
                .contains("peer port", "--tls-ca");
        assertThat(files.settings().openPeerPort()).isEmpty();
        assertThat(SecuritySettings.NONE.openPeerPort()).isEmpty();
    }

    @Test
    void aPortBeyondLoopbackNeedsTlsAndCredentials() {
        SecuritySettings onlyTls = new SecuritySettings(files.cert, files.key, null, false, null);
        SecuritySettings onlyToken = new SecuritySettings(null, null, null, false, files.token);

        assertThatThrownBy(() -> onlyTls.requireSafeForClients("a:1")).hasMessageContaining("Add --admin-token-file");
        assertThatThrownBy(() -> onlyTls.requireSafeForPeers("a:2")).hasMessageContaining("Add --tls-ca");
        assertThatThrownBy(() -> onlyToken.requireSafeForClients("a:1")).hasMessageContaining("Add --tls-cert");
        assertThatCode(() -> {
                    new SecuritySettings(null, null, null, true, files.token).requireSafeForClients("a:1");
                    files.settings().requireSafeForClients("a:1");
                    files.settings().requireSafeForPeers("a:2");
                })
                .doesNotThrowAnyException();
    }

    private static PrivateKeyInfo pkcs8(X509Bundle bundle) {
        return PrivateKeyInfo.getInstance(bundle.getKeyPair().getPrivate().getEncoded());
    }

    private Credentials load() {
        return new Credentials(VERTX, files.settings(), new SimpleMeterRegistry());
    }

    private void loads() {
        try (Credentials credentials = load()) {
            assertThat(credentials.forPeers()).isNotNull();
        }
    }

    private void refuses(String... words) {
        assertThatThrownBy(this::load).isInstanceOf(ProblemException.class).hasMessageContainingAll(words);
    }
}
