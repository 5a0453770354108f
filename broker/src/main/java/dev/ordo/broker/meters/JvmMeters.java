package dev.ordo.broker.meters;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** The meters of the process. Micrometer's own for the CPU have names that Prometheus's conventions refuse. */
public final class JvmMeters {
    private JvmMeters() {}

    public static void register(MeterRegistry meters) {
        new JvmMemoryMetrics().bindTo(meters);
        new JvmThreadMetrics().bindTo(meters);
        new FileDescriptorMetrics().bindTo(meters);
        new UptimeMetrics().bindTo(meters);
        FunctionCounter.builder("process.cpu", ProcessHandle.current(), JvmMeters::cpuSeconds)
                .description("CPU time of this process")
                .baseUnit("seconds")
                .register(meters);
        Gauge.builder("system.cpu.cores", Runtime.getRuntime()::availableProcessors)
                .description("Cores that this process may use")
                .register(meters);
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            FunctionCounter.builder("jvm.gc.time", collector, bean -> bean.getCollectionTime() / 1e3)
                    .description("Time that a garbage collector has taken")
                    .baseUnit("seconds")
                    .tag("gc", collector.getName())
                    .register(meters);
            FunctionCounter.builder("jvm.gc.collections", collector, GarbageCollectorMXBean::getCollectionCount)
                    .description("Runs of a garbage collector")
                    .tag("gc", collector.getName())
                    .register(meters);
        }
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
    }
}
