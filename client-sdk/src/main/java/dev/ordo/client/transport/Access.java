package dev.ordo.client.transport;

import dev.ordo.protocol.FrameSocket;
import dev.ordo.protocol.Pem;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.Tls;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.net.TrustOptions;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom a client trusts, and to whom it shows its token. Thread-safe. */
public final class Access {
    private final @Nullable String token;
    private final @Nullable TrustManagerFactory authorities;
    private final boolean tokenInClear;
    private final boolean anyTls;
    private final boolean onlyTls;
    private @Nullable SSLContext context;

    /**
     * Throws {@code invalid_request} for a file that holds no certificate, and for a URL that would expose the token.
     *
     * @param ca null for the authorities that the JVM trusts
     */
    public Access(List<BrokerUrl> given, @Nullable String token, @Nullable Path ca, boolean tokenInClear) {
        this.token = token;
        this.tokenInClear = tokenInClear;
        anyTls = given.stream().anyMatch(BrokerUrl::tls);
        onlyTls = given.stream().allMatch(BrokerUrl::tls);
        authorities = ca == null || !anyTls ? null : Tls.trusting(Pem.read(ca).certificates());
        for (BrokerUrl url : given) {
            if (exposesToken(url)) {
                throw ProblemException.invalid(
                        "the token would cross the network in clear to %s; use https://, or allow it with --insecure (in Java, withTokenInClear)"
                                .formatted(url));
            }
        }
    }

    /** Whether to use a URL that the cluster advertises. It must be as safe as those that the user gave. */
    boolean accepts(BrokerUrl advertised) {
        return advertised.tls() ? anyTls : !onlyTls && !exposesToken(advertised);
    }

    /** The value of the header, or null. */
    @Nullable
    String authorization() {
        return token == null ? null : "Bearer " + token;
    }

    synchronized SSLContext context() {
        try {
            if (context == null) {
                context = SSLContext.getInstance("TLS");
                context.init(null, authorities == null ? null : authorities.getTrustManagers(), null);
            }
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    WebSocketClientOptions streamOptions() {
        WebSocketClientOptions options = FrameSocket.clientOptions();
        if (anyTls) {
            options.setSsl(true).setVerifyHost(true).setSslEngineOptions(Tls.engine());
        }
        return authorities == null ? options : options.setTrustOptions(TrustOptions.wrap(authorities));
    }

    private boolean exposesToken(BrokerUrl url) {
        return token != null && !tokenInClear && !url.tls() && !url.isLoopback();
    }
}
