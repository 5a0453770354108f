package dev.ordo.ops.bench;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The time, and the resources of the brokers and the driver, from when it was made. */
final class Meter {
    private static final List<ProcessHandle> DRIVER = List.of(ProcessHandle.current());

    private final List<ProcessHandle> brokers;
    private final Usage brokersBefore;
    private final Usage driverBefore;
    private final long start;

    Meter(List<ProcessHandle> brokers) {
        this.brokers = brokers;
        brokersBefore = Usage.of(brokers);
        driverBefore = Usage.of(DRIVER);
        start = System.nanoTime();
    }

    Map<Metric, Double> figures(long records) {
        double seconds = (System.nanoTime() - start) / 1e9;
        Usage brokersAfter = Usage.of(brokers);
        Usage driverAfter = Usage.of(DRIVER);
        Map<Metric, Double> figures = new EnumMap<>(Metric.class);
        figures.put(Metric.RECORDS_PER_SECOND, records / seconds);
        figures.put(Metric.BROKER_CPU_US_PER_RECORD, (brokersAfter.cpuMicros() - brokersBefore.cpuMicros()) / records);
        figures.put(Metric.CLIENT_CPU_US_PER_RECORD, (driverAfter.cpuMicros() - driverBefore.cpuMicros()) / records);
        figures.put(Metric.RESIDENT_MIB_PER_BROKER, brokersAfter.residentMib() / brokers.size());
        figures.put(Metric.DISK_BYTES_PER_RECORD, (brokersAfter.diskBytes() - brokersBefore.diskBytes()) / records);
        return figures;
    }
}
