package dev.ordo.ops.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a process has used so far. NaN stands for what the system does not tell. */
record Usage(double cpuMicros, double diskBytes, double residentMib) {
    static List<Usage> of(List<ProcessHandle> processes) {
        return processes.stream()
                .map(process -> new Usage(
                        cpuMicros(process),
                        linuxCounter(process, "io", "write_bytes:") + linuxCounter(process, "io", "read_bytes:"),
                        linuxCounter(process, "status", "VmRSS:") / 1024))
                .toList();
    }

    static double meanResidentMib(List<Usage> usages) {
        return usages.stream().mapToDouble(Usage::residentMib).average().orElse(Double.NaN);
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
