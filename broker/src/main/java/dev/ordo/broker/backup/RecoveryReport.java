package dev.ordo.broker.backup;

import dev.ordo.broker.group.GroupsReplay;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a recovery found, and what it did not.
 *
 * @param deleted the topics whose deletion had begun, and which are left out
 * @param unknown the ids of topics that have replicas in the sources but are newer than their metadata, and are left out
 * @param salvagedMetadata whether damage kept the metadata's latest entries from being read
 */
public record RecoveryReport(
        UUID clusterId,
        int brokerId,
        List<TopicReport> topics,
        List<String> deleted,
        List<UUID> unknown,
        boolean salvagedMetadata) {

    /**
     * One topic.
     *
     * @param formerReplicas it now has one
     * @param renumberedFrom in a global topic of several shards, the first offset that may have meant another record
     */
    public record TopicReport(
            String name,
            UUID id,
            UUID formerId,
            int formerReplicas,
            List<Part> parts,
            List<GroupsReplay.Rewind> rewinds,
            @Nullable Long renumberedFrom) {}

    /**
     * One of a topic's Raft groups.
     *
     * @param shard a number, {@code sequencer}, which has the offsets of a global topic of several shards, or {@code groups}
     * @param lastTimestamp of the last record
     * @param source the directory that had the most of it; null if none had any, so that it is now empty
     * @param salvaged whether damage kept its latest entries from being read
     * @param damaged the ranges that no source could read
     */
    public record Part(
            String shard,
            long startOffset,
            long nextOffset,
            @Nullable Long lastTimestamp,
            @Nullable String source,
            boolean salvaged,
            List<Damaged> damaged) {}

    public record Damaged(long damagedOffset, long nextOffset) {}
}
