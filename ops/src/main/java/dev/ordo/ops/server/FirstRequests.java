package dev.ordo.ops.server;

import dev.ordo.broker.security.SecuritySettings;
import java.nio.file.Path;

/** Lines for any shell that make a topic, append to it and read it. They name the token's file, and never show the token. */
final class FirstRequests {
    private FirstRequests() {}

    static String to(String url, SecuritySettings security) {
        return """
                  %1$s -X PUT %2$s/v1/topics/hello
                  %1$s -H 'Content-Type: text/plain' -d 'my first record' %2$s/v1/topics/hello/records
                  %1$s %2$s/v1/topics/hello/records
                """.formatted(curl(security), url);
    }

    private static String curl(SecuritySettings security) {
        Path authority = security.tlsCa() != null ? security.tlsCa() : security.tlsCert();
        String curl = authority != null && security.encryptsClients() ? "curl --cacert " + quoted(authority) : "curl";
        Path token = security.adminTokenFile();
        return token == null ? curl : "echo Authorization: Bearer $(cat %s) | %s -H @-".formatted(quoted(token), curl);
    }

    private static String quoted(Path file) {
        return "'" + file.toAbsolutePath().toString().replace("'", "'\\''") + "'";
    }
}
