package dev.ordo.ops.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What some processes have used so far, together. NaN stands for what the system does not tell. */
record Usage(double cpuMicros, double diskBytes, double residentMib) {
    static Usage of(List<ProcessHandle> processes) {
        return new Usage(
                sum(processes, Usage::cpuMicros),
                sum(
                        processes,
                        process -> linuxCounter(process, "io", "write_bytes:")
                                + linuxCounter(process, "io", "read_bytes:")),
                sum(processes, process -> linuxCounter(process, "status", "VmRSS:") / 1024));
    }

    private static double sum(List<ProcessHandle> processes, ToDoubleFunction<ProcessHandle> figure) {
        return processes.stream().mapToDouble(figure).reduce(Double::sum).orElse(Double.NaN);
    }

    private static double cpuMicros(ProcessHandle process) {
        return process.info().totalCpuDuration().map(cpu -> cpu.toNanos() / 1e3).orElse(Double.NaN);
    }

    private static double linuxCounter(ProcessHandle process, String file, String label) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), file)).stream()
                    .filter(line -> line.startsWith(label))
                    .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .findFirst()
                    .orElse(Double.NaN);
        } catch (IOException e) {
            return Double.NaN;
        }
    }
}
