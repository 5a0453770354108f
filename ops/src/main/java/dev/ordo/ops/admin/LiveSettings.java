package dev.ordo.ops.admin;

import dev.ordo.client.Setting;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Size;
import dev.ordo.protocol.Retention;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The settings that a topic is created with and that can change later. Defaults and ranges are the broker's business. */
final class LiveSettings {
    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "How many brokers hold each shard. Default: 3, or fewer in a smaller cluster.")
    @Nullable
    Integer replicas;

    @Option(
            names = "--retention-max-age",
            paramLabel = "TIME",
            description = "Drop records that are older, such as 7d. Default: no limit.")
    @Nullable
    Duration maxAge;

    @Option(
            names = "--retention-max-bytes",
            paramLabel = "SIZE",
            description = "Drop each log's oldest records beyond this size, such as 10GiB. Default: no limit.")
    @Nullable
    Size maxBytes;

    @Option(
            names = "--idempotency-window",
            paramLabel = "TIME",
            description = "How long an idempotency key is remembered. Default: 5m.")
    @Nullable
    Duration idempotencyWindow;

    @Option(
            names = "--batch-linger-ms",
            paramLabel = "MS",
            description = "How long a shard waits for more appends. Default: 0.")
    @Nullable
    Integer lingerMs;

    @Option(
            names = "--batch-max-records",
            paramLabel = "N",
            description = "The most records merged into one write. Default: 100000.")
    @Nullable
    Integer batchRecords;

    @Option(
            names = "--batch-max-bytes",
            paramLabel = "SIZE",
            description = "The most bytes merged into one write. Default: 1MiB.")
    @Nullable
    Size batchBytes;

    TopicSpec addTo(TopicSpec spec) {
        if (batchBytes != null && batchBytes.bytes() > Integer.MAX_VALUE) {
            throw Failure.usage("--batch-max-bytes is too large: try 1MiB");
        }
        TopicSpec all = maxAge == null ? spec : spec.withMaxAge(maxAge);
        all = replicas == null ? all : all.withReplicas(replicas);
        all = maxBytes == null ? all : all.withMaxBytes(maxBytes.bytes());
        all = idempotencyWindow == null ? all : all.withIdempotencyWindow(idempotencyWindow);
        all = lingerMs == null ? all : all.withLinger(Duration.ofMillis(lingerMs));
        all = batchRecords == null ? all : all.withBatchMaxRecords(batchRecords);
        return batchBytes == null ? all : all.withBatchMaxBytes((int) batchBytes.bytes());
    }

    /** The settings that the names stand for. With these options they must change something, and nothing twice. */
    Setting[] besideResets(List<String> names) {
        if (names.isEmpty() && addTo(TopicSpec.defaults()).equals(TopicSpec.defaults())) {
            throw Failure.usage("give a setting to change, or --reset one; see ordo topic alter --help");
        }
        return names.stream().map(this::reset).toArray(Setting[]::new);
    }

    /** Whether these would drop any record sooner than the present limits do. */
    boolean shorten(Retention present) {
        return isTighter(maxAge, present.maxAge())
                || isTighter(maxBytes == null ? null : maxBytes.bytes(), present.maxBytes());
    }

    private Setting reset(String name) {
        return switch (name) {
            case "replicas" -> unset(name, replicas, Setting.REPLICAS);
            case "retention-max-age" -> unset(name, maxAge, Setting.MAX_AGE);
            case "retention-max-bytes" -> unset(name, maxBytes, Setting.MAX_BYTES);
            case "idempotency-window" -> unset(name, idempotencyWindow, Setting.IDEMPOTENCY_WINDOW);
            case "batch-linger-ms" -> unset(name, lingerMs, Setting.LINGER);
            case "batch-max-records" -> unset(name, batchRecords, Setting.BATCH_MAX_RECORDS);
            case "batch-max-bytes" -> unset(name, batchBytes, Setting.BATCH_MAX_BYTES);
            default ->
                throw Failure.usage("--reset takes an option's name with no dashes before it, such as"
                        + " retention-max-age, not '" + name + "'");
        };
    }

    private static Setting unset(String name, @Nullable Object given, Setting setting) {
        if (given != null) {
            throw Failure.usage("give --%1$s or --reset %1$s, not both".formatted(name));
        }
        return setting;
    }

    private static <T extends Comparable<T>> boolean isTighter(@Nullable T wanted, @Nullable T present) {
        return wanted != null && (present == null || wanted.compareTo(present) < 0);
    }
}
