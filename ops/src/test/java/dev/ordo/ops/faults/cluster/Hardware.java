package dev.ordo.ops.faults.cluster;

import java.util.Map;

/** What the brokers run on. */
public enum Hardware {
    DIRECTORIES,
    LOOP_DISKS,
    /** The control: Debian's eatmydata makes every fsync of the brokers do nothing. */
    LOOP_DISKS_WITHOUT_FSYNC;

    Map<String, String> variables() {
        return this == LOOP_DISKS_WITHOUT_FSYNC ? Map.of("LD_PRELOAD", "libeatmydata.so") : Map.of();
    }
}
