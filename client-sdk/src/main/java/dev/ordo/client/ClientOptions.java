package dev.ordo.client;

import dev.ordo.protocol.Units;
import java.time.Duration;

/**
 * Settings for {@link Ordo#connect(String, ClientOptions)}.
 *
 * @param deadline how long an operation goes on retrying; for a record, counted from its {@code send}
 * @param producerBufferBytes the most that one producer holds of unacknowledged records
 * @param readerBufferBytes how far one reader reads ahead, over all its shards
 */
public record ClientOptions(Duration deadline, long producerBufferBytes, long readerBufferBytes) {
    private static final long MIN_BUFFER_BYTES = 64 << 10;

    /** Throws {@link InvalidRequest} for a deadline under 1 ms, or a buffer under 64 KiB. */
    public ClientOptions {
        if (deadline.compareTo(Duration.ofMillis(1)) < 0 || deadline.toDays() > 36_500) {
            throw OrdoException.invalid("the deadline must lie between 1ms and 100 years");
        }
        if (Math.min(producerBufferBytes, readerBufferBytes) < MIN_BUFFER_BYTES) {
            throw OrdoException.invalid("a buffer must be at least " + Units.formatSize(MIN_BUFFER_BYTES));
        }
    }

    /** A deadline of 30 seconds, 64 MiB for a producer and 32 MiB for a reader. */
    public static ClientOptions defaults() {
        return new ClientOptions(Duration.ofSeconds(30), 64 << 20, 32 << 20);
    }

    /** These options with another deadline. */
    public ClientOptions withDeadline(Duration newDeadline) {
        return new ClientOptions(newDeadline, producerBufferBytes, readerBufferBytes);
    }

    /** These options with another bound for each producer. */
    public ClientOptions withProducerBufferBytes(long bytes) {
        return new ClientOptions(deadline, bytes, readerBufferBytes);
    }

    /** These options with another bound for each reader. */
    public ClientOptions withReaderBufferBytes(long bytes) {
        return new ClientOptions(deadline, producerBufferBytes, bytes);
    }
}
