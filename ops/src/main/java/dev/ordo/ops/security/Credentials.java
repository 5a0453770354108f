package dev.ordo.ops.security;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ordo.ops.terminal.Failure;
import dev.ordo.protocol.Pem;
import dev.ordo.protocol.Secrets;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.bouncycastle.util.IPAddress;
import org.bouncycastle.util.io.pem.PemReader;

/** A directory with a cluster's authority and admin token, which are made once, and a folder for each broker. */
public final class Credentials {
    /** Apple's clients refuse a certificate that lasts over 825 days. */
    static final Duration DEFAULT_LIFETIME = Duration.ofDays(730);

    static final String CA = "ca.pem";
    static final String CA_KEY = "ca-key.pem";
    static final String ADMIN_TOKEN = "admin-token";

    private static final Pattern DNS_NAME = Pattern.compile("(\\*\\.)?[A-Za-z0-9][A-Za-z0-9.-]{0,252}");

    private Credentials() {}

    public static BrokerFolder issue(Path directory, List<String> hosts) {
        return issue(directory, hosts, DEFAULT_LIFETIME);
    }

    /** Makes or renews the folder of one broker, which is named after the first of its hosts. */
    static BrokerFolder issue(Path directory, List<String> hosts, Duration lifetime) {
        hosts.forEach(Credentials::checkHost);
        BrokerFolder folder = new BrokerFolder(directory.resolve(hosts.get(0).replaceAll("[*:]", "_")));
        try {
            Files.createDirectories(directory);
            Authority authority = authorityIn(directory);
            Path token = directory.resolve(ADMIN_TOKEN);
            if (Files.notExists(token)) {
                write(token, Secrets.draw() + "\n", true);
            }
            KeyPair pair = Authority.newKeyPair();
            X509Certificate certificate = authority.certifyBroker(pair.getPublic(), hosts, lifetime);
            Files.createDirectories(folder.path());
            write(folder.adminTokenFile(), Secrets.readToken(token) + "\n", true);
            write(folder.ca(), Pem.format(Pem.read(directory.resolve(CA)).certificates()), false);
            write(folder.key(), format(pair.getPrivate()), true);
            write(folder.cert(), Pem.format(List.of(certificate)), false);
            return folder;
        } catch (IOException e) {
            throw Failure.of("cannot write the credentials to " + directory, e);
        } catch (GeneralSecurityException e) {
            throw new Failure(
                    "%s is not the key of the first certificate in %s; restore both, or start afresh in another directory"
                            .formatted(directory.resolve(CA_KEY), CA));
        }
    }

    static void checkHost(String host) {
        if (!IPAddress.isValid(host) && !DNS_NAME.matcher(host).matches()) {
            throw Failure.usage("'%s' is neither a host name nor an IP address; write it with no scheme and no port"
                    .formatted(host));
        }
    }

    /** Never replaces half of one: the brokers that are running trust it. */
    private static Authority authorityIn(Path directory) throws IOException, GeneralSecurityException {
        Path certificate = directory.resolve(CA);
        Path key = directory.resolve(CA_KEY);
        if (Files.notExists(certificate) && Files.notExists(key)) {
            Authority created = Authority.create();
            write(key, format(created.key()), true);
            write(certificate, Pem.format(List.of(created.certificate())), false);
            return created;
        }
        try (PemReader pem = new PemReader(new StringReader(Pem.read(key).privateKey()))) {
            return new Authority(
                    Pem.read(certificate).certificates().get(0),
                    KeyFactory.getInstance("EC")
                            .generatePrivate(
                                    new PKCS8EncodedKeySpec(pem.readPemObject().getContent())));
        }
    }

    private static String format(PrivateKey key) {
        return Pem.format("PRIVATE KEY", key.getEncoded());
    }

    /** A temporary file is its owner's alone from the start, and a broker that watches never sees half of it. */
    private static void write(Path file, String text, boolean secret) throws IOException {
        Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".", ".tmp");
        try {
            Files.writeString(draft, text, WRITE, SYNC);
            if (!secret) {
                draft.toFile().setReadable(true, false);
            }
            Files.move(draft, file, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
