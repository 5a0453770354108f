package dev.ordo.ops.pipe;

import dev.ordo.client.AppendOptions;
import dev.ordo.client.Condition;
import dev.ordo.client.ProducerOptions;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.ShardOption;
import dev.ordo.protocol.Compression;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where, how and on what terms {@code ordo produce} writes. */
final class WriteOptions {
    @Mixin
    final ShardOption shard = new ShardOption();

    @Option(
            names = "--compression",
            paramLabel = "none|lz4|zstd",
            description = "How records are packed for the network and the disk. Default: none.")
    Compression compression = Compression.NONE;

    @Option(names = "--atomic", description = "Send all input, up to 16MiB, as one append: all or nothing in each log.")
    boolean atomic;

    @Option(
            names = "--idempotency-key",
            paramLabel = "KEY",
            description = "As --atomic, and running it again with this key writes nothing twice.")
    @Nullable
    String idempotencyKey;

    @Option(
            names = "--if-next-offset",
            paramLabel = "OFFSET",
            description = "As --atomic, and only if the first record gets this offset.")
    @Nullable
    Long nextOffset;

    @Option(
            names = "--if-epoch",
            paramLabel = "EPOCH",
            description = "Only while this writer epoch is in force: see ordo topic fence.")
    @Nullable
    Long epoch;

    @Option(names = "--if-topic-id", paramLabel = "ID", description = "Only if the topic still has this id.")
    @Nullable
    UUID topicId;

    Write toWrite(Deliveries deliveries) {
        InputOptions.requireDecoded("--idempotency-key", idempotencyKey);
        if (!atomic && idempotencyKey == null && nextOffset == null) {
            return new StreamedWrite(new ProducerOptions(epoch, compression), deliveries);
        }
        Condition condition = (nextOffset == null ? Condition.none() : Condition.nextOffset(nextOffset))
                .and(epoch == null ? Condition.none() : Condition.epoch(epoch));
        return new AtomicWrite(new AppendOptions(condition, idempotencyKey, compression), deliveries);
    }

    /** The topic or the shard to write to. Every write carries the id that is checked here. */
    Topic target(Topic topic) {
        if (topicId != null && !topicId.equals(topic.id())) {
            throw new Failure(
                    Failure.CONDITION_FAILED,
                    "topic '%s' has the id %s, not %s: it was deleted and created again"
                            .formatted(topic.name(), topic.id(), topicId));
        }
        return nextOffset == null && epoch == null ? shard.of(topic) : shard.oneLog(topic, "a condition");
    }
}
