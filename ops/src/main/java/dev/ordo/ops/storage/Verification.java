package dev.ordo.ops.storage;

import dev.ordo.ops.terminal.Terminal;
import dev.ordo.raft.ReplicaInspection;
import dev.ordo.storage.Finding;
import dev.ordo.storage.log.OffsetRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run of {@code ordo storage verify}. As text, each finding is printed at once: a large directory takes a while. */
final class Verification {
    /** The offsets are those of the first damaged record, and of the one after the last. */
    record Item(
            String file,
            String problem,
            @Nullable String topic,
            @Nullable Integer shard,
            @Nullable Long damagedOffset,
            @Nullable Long nextOffset) {}

    record Report(boolean intact, int replicas, long segmentBytes, List<Item> findings) {}

    private final Terminal terminal;
    private final Contents contents;
    private final boolean json;
    private final List<Item> items = new ArrayList<>();

    Verification(Terminal terminal, Contents contents, boolean json) {
        this.terminal = terminal;
        this.contents = contents;
        this.json = json;
    }

    /** Says whether all is intact. */
    boolean run() {
        contents.directory.verify(finding -> add(finding, null));
        contents.journal.findings().forEach(finding -> add(finding, null));
        findMissingFolders();
        long bytes = 0;
        for (ReplicaInspection replica : contents.replicas) {
            Contents.Shard shard = contents.shards.stream()
                    .filter(candidate -> candidate.replica().equals(replica))
                    .findFirst()
                    .orElse(null);
            replica.verify(finding -> add(finding, shard));
            bytes += replica.log().bytes();
        }
        if (json) {
            terminal.printJson(new Report(items.isEmpty(), contents.replicas.size(), bytes, items));
        } else {
            terminal.print("Checked the identity, the journal and %s with %d bytes of segments: %s.\n"
                    .formatted(
                            count(contents.replicas.size(), "replica"),
                            bytes,
                            items.isEmpty() ? "no damage" : count(items.size(), "finding")));
        }
        return items.isEmpty();
    }

    private void findMissingFolders() {
        Set<Long> present = contents.replicas.stream()
                .map(replica -> (long) replica.number())
                .collect(Collectors.toSet());
        for (long number : contents.journal.replicas()) {
            if (!present.contains(number)) {
                String problem = "the folder of replica " + number + " is missing";
                add(new Finding(contents.directory.root().resolve("replicas"), null, problem), null);
            }
        }
    }

    private void add(Finding finding, Contents.@Nullable Shard shard) {
        OffsetRange offsets = finding.offsets();
        items.add(new Item(
                finding.file().toString(),
                finding.problem(),
                shard == null ? null : shard.topicName(),
                shard == null ? null : shard.log().shard(),
                offsets == null ? null : offsets.start(),
                offsets == null ? null : offsets.end()));
        if (!json) {
            terminal.print("%s: %s%s%s\n"
                    .formatted(
                            finding.file(),
                            offsets == null ? "" : offsets + " ",
                            finding.problem(),
                            shard == null ? "" : " (" + shard.title() + ")"));
        }
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
