package dev.ordo.broker.inspect;

import dev.ordo.storage.Finding;
import dev.ordo.storage.log.OffsetRange;
import org.jspecify.annotations.Nullable;

/**
 * One piece of damage in a data directory.
 *
 * @param shard null with a topic for that topic's sequencer
 * @param damagedOffset the first record that cannot be read, if the file is a segment
 * @param nextOffset the one after the last
 */
public record Defect(
        String file,
        String problem,
        @Nullable String topic,
        @Nullable Integer shard,
        @Nullable Long damagedOffset,
        @Nullable Long nextOffset) {

    static Defect of(Finding finding, @Nullable StoredShard shard) {
        OffsetRange offsets = finding.offsets();
        return new Defect(
                finding.file().toString(),
                offsets == null ? finding.problem() : offsets + " " + finding.problem(),
                shard == null ? null : shard.topicName(),
                shard == null || shard.isSequencer() ? null : shard.id().shard(),
                offsets == null ? null : offsets.start(),
                offsets == null ? null : offsets.end());
    }
}
