package dev.ordo.protocol;

import java.util.List;

/**
 * The moving of replicas and leaders, for whatever reason, as one broker sees it.
 *
 * @param active false once nothing is left to move
 * @param pending how many groups have yet to start moving
 * @param moves those under way
 * @param drained the ids of the brokers that are drained, whether up or down
 * @param decommissioning likewise, of those whose replicas are moving away for good
 * @param waitingFor what holds moves up, or keeps this broker from knowing of them
 * @param copyRate what each broker may receive in a second: a size, or {@code unlimited}
 * @param maxMoves how many moves may be under way at once
 */
public record RebalanceStatus(
        boolean active,
        int pending,
        List<Move> moves,
        List<Integer> drained,
        List<Integer> decommissioning,
        List<String> waitingFor,
        String copyRate,
        int maxMoves) {

    /** Whether nothing is left to move, by the word of a broker that knows all that has been asked. */
    public boolean settled() {
        return !active && waitingFor.isEmpty();
    }

    /**
     * One group on its way from some brokers to others.
     *
     * @param topic empty for the cluster's metadata
     * @param shard a number, {@code groups}, {@code sequencer} or {@code metadata}
     * @param copiedRecords how many of the records the slowest of its new replicas has
     */
    public record Move(
            String topic, String shard, List<Integer> from, List<Integer> to, long copiedRecords, long totalRecords) {}
}
