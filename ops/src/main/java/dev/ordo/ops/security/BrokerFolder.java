package dev.ordo.ops.security;

import dev.ordo.protocol.Secrets;
import java.nio.file.Path;
import java.util.List;

/** The files that one broker needs. */
public record BrokerFolder(Path path) {
    public Path cert() {
        return path.resolve("cert.pem");
    }

    public Path key() {
        return path.resolve("key.pem");
    }

    public Path ca() {
        return path.resolve(Credentials.CA);
    }

    public Path adminTokenFile() {
        return path.resolve(Credentials.ADMIN_TOKEN);
    }

    public String adminToken() {
        return Secrets.readToken(adminTokenFile());
    }

    public List<String> serverFlags() {
        return List.of(
                "--tls-cert=" + cert(),
                "--tls-key=" + key(),
                "--tls-ca=" + ca(),
                "--admin-token-file=" + adminTokenFile());
    }
}
