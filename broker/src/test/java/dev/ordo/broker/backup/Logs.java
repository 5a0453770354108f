package dev.ordo.broker.backup;

import dev.ordo.broker.inspect.DataInspection;
import dev.ordo.broker.inspect.Defect;
import dev.ordo.client.From;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.storage.file.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** What the tests of this package ask of a topic and of stored data. */
final class Logs {
    record Seen(int shard, long offset, long timestamp, String value) {}

    static final LongConsumer UNWATCHED = bytes -> {};

    private Logs() {}

    /** By shard, and then by offset. */
    static List<Seen> read(Topic topic) {
        List<Seen> seen = new ArrayList<>();
        try (Reader reader = topic.read(From.earliest())) {
            reader.untilTail()
                    .forEach(entry -> seen.add(
                            new Seen(entry.shard(), entry.offset(), entry.timestamp(), entry.valueAsString())));
        }
        seen.sort(Comparator.comparingInt(Seen::shard));
        return seen;
    }

    static List<Defect> defects(Path data) {
        List<Defect> defects = new ArrayList<>();
        return DataInspection.of(data, contents -> {
            contents.verify(defects::add);
            return defects;
        });
    }

    /** The first whose folder's name starts like this. */
    static Path replica(Path directory, String prefix) {
        Path replicas = directory.resolve("replicas");
        return replicas.resolve(Disk.list(replicas).stream()
                .filter(name -> name.startsWith(prefix))
                .findFirst()
                .orElseThrow());
    }

    static void deleteReplica(Path directory, String prefix) {
        Disk.deleteTree(replica(directory, prefix));
    }

    static List<Path> files(Path root) {
        return Disk.call(root, () -> {
            try (Stream<Path> tree = Files.walk(root)) {
                return tree.filter(Files::isRegularFile).toList();
            }
        });
    }
}
