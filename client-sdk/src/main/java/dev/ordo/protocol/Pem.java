package dev.ordo.protocol;

import static dev.ordo.protocol.ProblemException.invalid;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The blocks of a PEM file. Text between them, indentation and the kind of line ending do not matter. Failures are an
 * {@code invalid_request} that names the file.
 */
public final class Pem {
    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----");

    private record Block(String label, String body) {
        String text() {
            return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, body, label);
        }
    }

    private final Path file;
    private final List<Block> blocks = new ArrayList<>();

    public Pem(Path file, String text) {
        this.file = file;
        for (Matcher begin = BEGIN.matcher(text); begin.find(); ) {
            int end = text.indexOf("-----END " + begin.group(1) + "-----", begin.end());
            if (end < 0) {
                throw invalid("%s is cut short: its %s has no END line".formatted(file, begin.group(1)));
            }
            blocks.add(
                    new Block(begin.group(1), text.substring(begin.end(), end).replaceAll("\\s", "")));
        }
    }

    public static Pem read(Path file) {
        return new Pem(file, Secrets.read(file));
    }

    /** Writes a block in the standard form. */
    public static String format(String label, byte[] der) {
        return new Block(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der)).text();
    }

    public static String format(List<X509Certificate> certificates) {
        return certificates.stream().map(Pem::format).collect(Collectors.joining());
    }

    /** At least one, in the file's order. */
    public List<X509Certificate> certificates() {
        List<X509Certificate> found = blocks.stream()
                .filter(block -> block.label().equals("CERTIFICATE"))
                .map(this::certificate)
                .toList();
        if (found.isEmpty()) {
            throw invalid(file + " holds no certificate; it must be PEM, with a line -----BEGIN CERTIFICATE-----");
        }
        return found;
    }

    /** The one block that is a private key, as PEM with nothing around it. */
    public String privateKey() {
        List<Block> keys = blocks.stream()
                .filter(block -> block.label().endsWith("PRIVATE KEY"))
                .toList();
        if (keys.size() != 1) {
            throw invalid("%s holds %d private keys; it must be PEM, with one line like -----BEGIN PRIVATE KEY-----"
                    .formatted(file, keys.size()));
        }
        Block key = keys.get(0);
        if (key.label().startsWith("ENCRYPTED") || key.body().startsWith("Proc-Type:")) {
            throw invalid("the key in %s has a passphrase; remove it with: openssl pkey -in %s -out NEW.pem"
                    .formatted(file, file));
        }
        return key.text();
    }

    private X509Certificate certificate(Block block) {
        try {
            return (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(
                            new ByteArrayInputStream(Base64.getDecoder().decode(block.body())));
        } catch (CertificateException | IllegalArgumentException e) {
            throw invalid("a certificate in " + file + " is damaged; copy the file again");
        }
    }

    private static String format(X509Certificate certificate) {
        try {
            return format("CERTIFICATE", certificate.getEncoded());
        } catch (CertificateException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
