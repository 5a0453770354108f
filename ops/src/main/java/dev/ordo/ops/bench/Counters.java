package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Failure;
import java.util.List;

/** One broker's answer to {@code GET /metrics}. */
record Counters(List<String> lines) {
    /** The sum of a metric's series that have this label, given as {@code name="value"}, or of all if it is empty. */
    double sum(String metric, String label) {
        List<String> series = lines.stream()
                .filter(line -> line.startsWith(metric + "{") || line.startsWith(metric + " "))
                .toList();
        if (series.isEmpty()) {
            throw new Failure("a broker's /metrics lacks %s: run a benchmark of its own version".formatted(metric));
        }
        return series.stream()
                .filter(line -> line.contains(label))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    /** Counted by leaders alone, so the sum over brokers has each entry once. */
    double entries(String kind) {
        return sum("ordo_raft_entries_total", "kind=\"" + kind + "\"");
    }

    double peerMessagesSent() {
        return sum("ordo_peer_messages_total", "direction=\"sent\"");
    }

    double networkBytes() {
        return sum("ordo_peer_bytes_total", "") + sum("ordo_client_bytes_total", "");
    }

    double copiedRecords() {
        return sum("ordo_copied_records_total", "");
    }
}
