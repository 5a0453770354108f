package dev.ordo.client;

import dev.ordo.client.transport.Access;
import dev.ordo.client.transport.BrokerUrl;
import dev.ordo.protocol.Secrets;
import dev.ordo.protocol.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Settings for {@link Ordo#connect(String, ClientOptions)}.
 *
 * @param deadline how long an operation goes on retrying; for a record, counted from its {@code send}
 * @param producerBufferBytes the most that one producer holds of unacknowledged records
 * @param readerBufferBytes how far one reader reads ahead, over all its shards
 * @param token what the client shows to brokers, or null
 * @param ca a PEM file of the authorities to trust for {@code https} URLs, or null for those of the JVM
 * @param tokenInClear whether the token may go to an {@code http} URL that is not on this machine
 */
public record ClientOptions(
        Duration deadline,
        long producerBufferBytes,
        long readerBufferBytes,
        @Nullable String token,
        @Nullable Path ca,
        boolean tokenInClear) {
    /** How long an operation retries, unless it is set. */
    public static final Duration DEFAULT_DEADLINE = Duration.ofSeconds(30);

    private static final long MIN_BUFFER_BYTES = 64 << 10;

    /** Throws {@link InvalidRequest} for a deadline under 1 ms, a buffer under 64 KiB, or text that is no token. */
    public ClientOptions {
        if (deadline.compareTo(Duration.ofMillis(1)) < 0 || deadline.toDays() > 36_500) {
            throw OrdoException.invalid("the deadline must lie between 1ms and 100 years");
        }
        if (Math.min(producerBufferBytes, readerBufferBytes) < MIN_BUFFER_BYTES) {
            throw OrdoException.invalid("a buffer must be at least " + Units.formatSize(MIN_BUFFER_BYTES));
        }
        token = token == null ? null : tokenIn(token, "the client's token");
    }

    /** A deadline of 30 seconds, 64 MiB for a producer and 32 MiB for a reader. The token and the authorities are those of the variables {@code ORDO_TOKEN} and {@code ORDO_CA}, if set. */
    public static ClientOptions defaults() {
        return from(System.getenv());
    }

    /** The defaults, with these variables in the place of the process's own. */
    public static ClientOptions from(Map<String, String> environment) {
        String token = environment.getOrDefault("ORDO_TOKEN", "");
        String ca = environment.getOrDefault("ORDO_CA", "");
        return new ClientOptions(
                DEFAULT_DEADLINE,
                64 << 20,
                32 << 20,
                token.isBlank() ? null : tokenIn(token, "ORDO_TOKEN"),
                ca.isBlank() ? null : Path.of(ca),
                false);
    }

    /** These options with another deadline. */
    public ClientOptions withDeadline(Duration newDeadline) {
        return new ClientOptions(newDeadline, producerBufferBytes, readerBufferBytes, token, ca, tokenInClear);
    }

    /** These options with another bound for each producer. */
    public ClientOptions withProducerBufferBytes(long bytes) {
        return new ClientOptions(deadline, bytes, readerBufferBytes, token, ca, tokenInClear);
    }

    /** These options with another bound for each reader. */
    public ClientOptions withReaderBufferBytes(long bytes) {
        return new ClientOptions(deadline, producerBufferBytes, bytes, token, ca, tokenInClear);
    }

    /** These options with another token, or with none. */
    public ClientOptions withToken(@Nullable String secret) {
        return new ClientOptions(deadline, producerBufferBytes, readerBufferBytes, secret, ca, tokenInClear);
    }

    /** These options, trusting the authorities in this PEM file and no others. */
    public ClientOptions withCa(Path file) {
        return new ClientOptions(deadline, producerBufferBytes, readerBufferBytes, token, file, tokenInClear);
    }

    /** These options, for a network that is private by other means, such as a service mesh. */
    public ClientOptions withTokenInClear() {
        return new ClientOptions(deadline, producerBufferBytes, readerBufferBytes, token, ca, true);
    }

    /** Leaves the token out. */
    @Override
    public String toString() {
        return "ClientOptions[deadline=%s, producerBufferBytes=%d, readerBufferBytes=%d, ca=%s]"
                .formatted(deadline, producerBufferBytes, readerBufferBytes, ca);
    }

    Access accessTo(List<BrokerUrl> urls) {
        return OrdoException.typed(() -> new Access(urls, token, ca, tokenInClear));
    }

    private static String tokenIn(String text, String source) {
        return OrdoException.typed(() -> Secrets.tokenIn(text, source));
    }
}
