package dev.ordo.ops.bench;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The time, and the resources of the brokers and the driver, from when it was made. */
final class Meter {
    /** Readings of several processes, in the same order, at two times. */
    private record Change<T>(List<T> before, List<T> after) {
        double total(ToDoubleFunction<T> counter) {
            return each(counter).reduce(Double::sum).orElse(Double.NaN);
        }

        double most(ToDoubleFunction<T> counter) {
            return each(counter).max().orElse(Double.NaN);
        }

        private DoubleStream each(ToDoubleFunction<T> counter) {
            return IntStream.range(0, before.size())
                    .mapToDouble(i -> counter.applyAsDouble(after.get(i)) - counter.applyAsDouble(before.get(i)));
        }
    }

    private static final List<ProcessHandle> DRIVER = List.of(ProcessHandle.current());

    private final List<ProcessHandle> brokers;
    private final Supplier<List<Counters>> counters;
    private final List<Counters> countersBefore;
    private final List<Usage> brokersBefore;
    private final List<Usage> driverBefore;
    private final int recordBytes;
    private final long start;

    /** Brokers are asked for their counters only if the workload needs them, and outside the time that is measured. */
    Meter(Service service, Workload workload) {
        brokers = service.brokers();
        recordBytes = Payloads.KEY_BYTES + workload.valueBytes();
        counters = Collections.disjoint(workload.headlines(), Metric.COUNTED) ? List::of : service::counters;
        countersBefore = counters.get();
        brokersBefore = Usage.of(brokers);
        driverBefore = Usage.of(DRIVER);
        start = System.nanoTime();
    }

    Map<Metric, Double> figures(long records) {
        double seconds = (System.nanoTime() - start) / 1e9;
        Change<Usage> used = new Change<>(brokersBefore, Usage.of(brokers));
        Change<Usage> driver = new Change<>(driverBefore, Usage.of(DRIVER));
        Change<Counters> counted = new Change<>(countersBefore, counters.get());
        double shardEntries = counted.total(broker -> broker.entries("shard"));

        Map<Metric, Double> figures = new EnumMap<>(Metric.class);
        figures.put(Metric.ELAPSED_MS, seconds * 1e3);
        figures.put(Metric.RECORDS_PER_SECOND, records / seconds);
        figures.put(Metric.MB_PER_SECOND, records * recordBytes / 1e6 / seconds);
        figures.put(Metric.BROKER_CPU_US_PER_RECORD, used.total(Usage::cpuMicros) / records);
        figures.put(Metric.CLIENT_CPU_US_PER_RECORD, driver.total(Usage::cpuMicros) / records);
        figures.put(Metric.RESIDENT_MIB_PER_BROKER, Usage.meanResidentMib(used.after()));
        figures.put(Metric.DISK_BYTES_PER_RECORD, used.total(Usage::diskBytes) / records);
        figures.put(Metric.BUSIEST_CPU_US_PER_RECORD, used.most(Usage::cpuMicros) / records);
        figures.put(Metric.BUSIEST_DISK_BYTES_PER_RECORD, used.most(Usage::diskBytes) / records);
        figures.put(Metric.BUSIEST_NETWORK_BYTES_PER_RECORD, counted.most(Counters::networkBytes) / records);
        figures.put(Metric.SHARD_ENTRIES, shardEntries);
        figures.put(Metric.RECORDS_PER_ENTRY, records / shardEntries);
        figures.put(
                Metric.SEQUENCER_ENTRIES_PER_SECOND, counted.total(broker -> broker.entries("sequencer")) / seconds);
        figures.put(Metric.PEER_MESSAGES, counted.total(Counters::peerMessagesSent));
        return figures;
    }
}
