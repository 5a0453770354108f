package dev.ordo.broker.security;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An authority, and a directory with the files of a broker that it has certified. */
final class TestAuthority {
    static final String ADMIN = "the-token-in-the-admin-file";

    final X509Bundle root;
    final Path cert;
    final Path key;
    final Path ca;
    final Path token;

    TestAuthority(Path directory) throws Exception {
        root = authority("CN=root of " + directory.getFileName()).buildSelfSigned();
        Files.createDirectories(directory);
        cert = directory.resolve("cert.pem");
        key = directory.resolve("key.pem");
        ca = Files.writeString(directory.resolve("ca.pem"), root.getCertificatePEM());
        token = Files.writeString(directory.resolve("admin-token"), ADMIN + "\n");
        install(broker().buildIssuedBy(root));
    }

    static CertificateBuilder authority(String name) {
        return new CertificateBuilder().subject(name).setIsCertificateAuthority(true);
    }

    static CertificateBuilder broker() {
        return new CertificateBuilder()
                .subject("CN=broker")
                .addSanIpAddress("127.0.0.1")
                .addSanDnsName(Certificates.PEER_NAME);
    }

    void install(X509Bundle broker) throws IOException {
        Files.writeString(cert, broker.getCertificatePEM());
        Files.writeString(key, broker.getPrivateKeyPEM());
    }

    SecuritySettings settings() {
        return new SecuritySettings(cert, key, ca, false, token);
    }
}
