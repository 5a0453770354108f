package dev.ordo.ops.compare;

import dev.ordo.ops.bench.Workload;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The producer settings that Kafka may choose from. A buffer always holds several batches for every partition: one
 * that does not makes the producer wait for memory, at a tenth of the rate.
 */
final class ProducerSweep {
    private ProducerSweep() {}

    static List<Map<String, String>> of(Workload workload) {
        return switch (workload.name()) {
            case "bulk-global" ->
                List.of(choice(1000, 10, 64), choice(256, 5, 32), choice(4000, 20, 128), choice(8000, 50, 256));
            case "replay", "replay-uncached" -> List.of(choice(1000, 100, 128));
            case "bulk-sharded", "bulk-large" ->
                List.of(choice(256, 20, 64), choice(1000, 100, 128), choice(512, 50, 64), choice(64, 5, 32));
            case "wide-bulk" ->
                List.of(choice(128, 300, 192), choice(256, 1000, 256), choice(64, 100, 96), choice(16, 20, 32));
            case "one-writer" -> List.of(choice(16, 0, 32), choice(1, 0, 32));
            case "many-writers" -> List.of(choice(16, 0, 32), choice(16, 1, 32), choice(16, 2, 32), choice(16, 5, 32));
            case "steady" -> List.of(choice(64, 5, 32), choice(64, 0, 32), choice(64, 2, 32), choice(128, 15, 64));
            case "wide-steady" -> List.of(choice(16, 5, 32), choice(16, 0, 32), choice(16, 20, 32), choice(64, 50, 96));
            default -> List.of(Map.of());
        };
    }

    private static Map<String, String> choice(int batchKib, int lingerMs, int bufferMib) {
        return new TreeMap<>(Map.of(
                "batch.size", String.valueOf(batchKib << 10),
                "linger.ms", String.valueOf(lingerMs),
                "buffer.memory", String.valueOf(bufferMib << 20)));
    }
}
