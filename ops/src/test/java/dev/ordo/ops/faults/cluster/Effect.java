package dev.ordo.ops.faults.cluster;

/** What faults make brokers do. A run in which none of this happened has shown nothing. */
public enum Effect {
    LEADER_CHANGES("ordo_elections_won_total"),
    LOG_TRUNCATIONS("ordo_log_truncations_total"),
    RECORDS_COPIED("ordo_copied_records_total"),
    DEDUPLICATED_RETRIES("ordo_append_duplicates_total"),
    /** Those that took a copy from a peer. */
    REPAIRS("ordo_damage_repaired_total\\{part=\"(records|checkpoint)\"}"),
    /** Read from the data directories, since no one process sees them all. */
    NEW_INCARNATIONS(null),
    /** Of leader, as surveys between the faults show them. */
    SEQUENCER_CHANGES(null),
    /** Committed by a shard, and left with nobody who waits for their cut. */
    RECORDS_STRANDED(null),
    REPLICAS_MOVED(null),
    /** By a crash of a broker that took part. */
    MOVES_INTERRUPTED(null);

    /** A pattern for the names of its series; null if it has none. */
    private final String metric;

    Effect(String metric) {
        this.metric = metric;
    }

    /** The sum of its series in a page of Prometheus text. */
    long countIn(String metrics) {
        return metrics.lines()
                .filter(line -> metric != null && line.matches(metric + " .*"))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
