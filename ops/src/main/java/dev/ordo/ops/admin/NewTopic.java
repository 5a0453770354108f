package dev.ordo.ops.admin;

import dev.ordo.client.TopicSpec;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.TopicSettings;
import dev.ordo.protocol.Units;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code ordo topic create}. Defaults and ranges are the broker's business. */
final class NewTopic {
    @Option(names = "--ordering", paramLabel = "global|sharded", description = "Default: global for one shard.")
    @Nullable
    Ordering ordering;

    @Option(names = "--shards", paramLabel = "N", description = "Default: 1, or 6 if sharded.")
    @Nullable
    Integer shards;

    @Option(names = "--replicas", paramLabel = "N", description = "Default: 3, or fewer in a smaller cluster.")
    @Nullable
    Integer replicas;

    @Option(names = "--batch-linger-ms", paramLabel = "MS", description = "How long a shard waits for more appends.")
    @Nullable
    Integer lingerMs;

    @Option(names = "--batch-max-records", paramLabel = "N", description = "The most records merged into one write.")
    @Nullable
    Integer maxRecords;

    @Option(names = "--batch-max-bytes", paramLabel = "SIZE", description = "The most bytes merged, such as 1MiB.")
    @Nullable
    String maxBytes;

    TopicSpec toSpec() {
        Integer bytes = maxBytes == null ? null : size(maxBytes);
        return new TopicSpec(
                new TopicSettings(ordering, shards, replicas, new TopicSettings.Batch(lingerMs, maxRecords, bytes)));
    }

    private static int size(String text) {
        long bytes = Units.parseSize(text);
        if (bytes > Integer.MAX_VALUE) {
            throw Failure.usage("--batch-max-bytes " + text + " is too large: try 1MiB");
        }
        return (int) bytes;
    }
}
