package dev.ordo.ops.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** The figures of a run. */
public enum Metric {
    RECORDS_PER_SECOND("records/s"),
    ACK_P50_MS("ack p50 ms"),
    ACK_P99_MS("ack p99 ms"),
    ACK_MAX_MS("ack max ms"),
    END_TO_END_P50_MS("read p50 ms"),
    END_TO_END_P99_MS("read p99 ms"),
    BROKER_CPU_US_PER_RECORD("broker CPU us/rec"),
    CLIENT_CPU_US_PER_RECORD("client CPU us/rec"),
    RESIDENT_MIB_PER_BROKER("RSS MiB/broker"),
    DISK_BYTES_PER_RECORD("disk B/rec"),
    SETTLE_MAX_POLLS("most polls to settle"),
    SETTLE_MAX_MS("longest ms to settle"),
    ELAPSED_MS("ms"),
    BUSIEST_CPU_US_PER_RECORD("busiest CPU us/rec"),
    BUSIEST_DISK_BYTES_PER_RECORD("busiest disk B/rec"),
    BUSIEST_NETWORK_BYTES_PER_RECORD("busiest network B/rec"),
    SHARD_ENTRIES("Raft entries"),
    RECORDS_PER_ENTRY("records/entry"),
    SEQUENCER_ENTRIES_PER_SECOND("sequencer entries/s"),
    PEER_MESSAGES("peer messages"),
    METRICS_MAX_MS("/metrics max ms"),
    STATUS_MAX_MS("/v1/cluster max ms"),
    COPY_MB_PER_SECOND("copy MB/s"),
    BUFFERED_DISK_MB_PER_SECOND("disk MB/s, buffered"),
    DIRECT_DISK_MB_PER_SECOND("disk MB/s, direct"),
    FIRST_ACK_MS("ms to first ack"),
    MB_PER_SECOND("MB/s"),
    CREATE_MS("ms to create"),
    IDLE_CPU_PERCENT("idle CPU %/broker"),
    SEEK_MS("seek p50 ms"),
    RESTART_MS("ms to restart");

    /** Those that come from the brokers' own {@link Counters}. */
    static final List<Metric> COUNTED = List.copyOf(EnumSet.range(BUSIEST_NETWORK_BYTES_PER_RECORD, PEER_MESSAGES));

    /** Those that most workloads have. */
    static final List<Metric> COLUMNS = List.copyOf(EnumSet.range(RECORDS_PER_SECOND, DISK_BYTES_PER_RECORD));

    private final String heading;

    Metric(String heading) {
        this.heading = heading;
    }

    String heading() {
        return heading;
    }

    String jsonName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** How many times better {@code ours} is: above 1 is a win, whether more or less of this metric is wanted. */
    double advantage(double ours, double theirs) {
        return this == RECORDS_PER_SECOND || this == MB_PER_SECOND || this == COPY_MB_PER_SECOND
                ? ours / theirs
                : theirs / ours;
    }

    /** Three significant digits, which is more than any run can be trusted for. */
    static String format(double value) {
        if (!Double.isFinite(value)) {
            return "-";
        }
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
        return value >= 1000 ? String.format(Locale.ROOT, "%,.0f", rounded) : rounded.toPlainString();
    }
}
