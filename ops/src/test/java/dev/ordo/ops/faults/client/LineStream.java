package dev.ordo.ops.faults.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Map;

/** The lines of an answer that does not end, for a while. {@code HttpClient} has no timeout for reading a body. */
final class LineStream implements AutoCloseable {
    private final HttpURLConnection connection;
    private final long leaveAt;
    private BufferedReader lines;

    LineStream(String url, Map<String, String> headers, Duration stay) throws IOException {
        leaveAt = System.nanoTime() + stay.toNanos();
        connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
        connection.setConnectTimeout((int) stay.toMillis());
        connection.setReadTimeout((int) stay.toMillis());
        headers.forEach(connection::setRequestProperty);
    }

    /** Null once the stream or the time is over. Throws a {@link ProblemException} for an answer that is an error. */
    String next() throws IOException {
        if (lines == null) {
            if (connection.getResponseCode() != 200) {
                throw new ProblemException(
                        Problem.fromJson(connection.getErrorStream().readAllBytes()));
            }
            lines = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
        }
        return System.nanoTime() - leaveAt < 0 ? lines.readLine() : null;
    }

    @Override
    public void close() {
        connection.disconnect();
    }
}
