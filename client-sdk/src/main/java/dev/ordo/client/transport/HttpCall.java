package dev.ordo.client.transport;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a JSON request, on a connection of its own: on a kept one, a broker that had died long before would look
 * like one that took the request.
 *
 * <p>{@code HttpURLConnection} starts in a fraction of the time of Java's newer client, which a short command would
 * feel. It cannot send a PATCH, so that alone goes through the newer one.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record HttpCall(
        String method,
        URI uri,
        byte @Nullable [] body,
        @Nullable String authorization,
        Supplier<SSLContext> tls,
        int connectMillis,
        int readMillis) {
    private static final int MAX_RESPONSE_BYTES = 64 << 20;
    private static final String JSON = "application/json";

    record Response(int status, byte[] body) {}

    /** Nothing was sent. After any other {@code IOException}, the request may have been carried out. */
    static final class NotConnected extends IOException {
        NotConnected(Throwable cause) {
            super(cause.getMessage() == null ? "cannot connect" : cause.getMessage(), cause);
        }
    }

    @Override
    public String toString() {
        return method + " " + uri;
    }

    Response send() throws IOException {
        return method.equals("PATCH") && body != null ? sendByHttpClient(body) : sendByUrlConnection();
    }

    private Response sendByUrlConnection() throws IOException {
        HttpURLConnection http = connect();
        try {
            if (body != null) {
                try (OutputStream out = http.getOutputStream()) {
                    out.write(body);
                }
            }
            int status = http.getResponseCode();
            try (InputStream in =
                    status < HttpURLConnection.HTTP_BAD_REQUEST ? http.getInputStream() : http.getErrorStream()) {
                return new Response(status, in == null ? new byte[0] : in.readNBytes(MAX_RESPONSE_BYTES));
            }
        } catch (HttpRetryException refused) {
            // How the JDK reports a 401 to a streamed request. It has thrown the body away.
            return new Response(refused.responseCode(), new byte[0]);
        } finally {
            http.disconnect();
        }
    }

    private HttpURLConnection connect() throws NotConnected {
        try {
            HttpURLConnection http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
            if (http instanceof HttpsURLConnection https) {
                https.setSSLSocketFactory(tls.get().getSocketFactory());
            }
            if (authorization != null) {
                http.setRequestProperty("Authorization", authorization);
            }
            http.setRequestMethod(method);
            http.setInstanceFollowRedirects(false);
            http.setRequestProperty("Accept", JSON);
            http.setRequestProperty("Connection", "close");
            http.setConnectTimeout(connectMillis);
            http.setReadTimeout(readMillis);
            if (body != null) {
                http.setDoOutput(true);
                http.setRequestProperty("Content-Type", JSON);
                // Unless it streams, the JDK repeats a failed request unseen, which would hide an unknown outcome.
                http.setFixedLengthStreamingMode(body.length);
            }
            http.connect();
            return http;
        } catch (IOException e) {
            throw new NotConnected(e);
        }
    }

    /** The client's daemon thread and its connection go when it is collected; Java 17 cannot close it. */
    private Response sendByHttpClient(byte[] content) throws IOException {
        HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(tls.get())
                .executor(Runnable::run)
                .connectTimeout(Duration.ofMillis(connectMillis))
                .build();
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(content))
                .headers("Accept", JSON, "Content-Type", JSON);
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        CompletableFuture<HttpResponse<byte[]>> answer =
                client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        try {
            HttpResponse<byte[]> response = answer.get(readMillis, TimeUnit.MILLISECONDS);
            return new Response(response.statusCode(), response.body());
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            if (cause instanceof ConnectException
                    || cause instanceof SSLHandshakeException
                    || cause instanceof HttpConnectTimeoutException) {
                throw new NotConnected(cause);
            }
            throw new IOException(cause);
        } catch (TimeoutException e) {
            throw new InterruptedIOException("timed out");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } finally {
            answer.cancel(true);
        }
    }
}
