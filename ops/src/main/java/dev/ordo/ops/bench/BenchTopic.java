package dev.ordo.ops.bench;

import dev.ordo.ops.terminal.Signals;
import java.time.Duration;
import java.util.UUID;

/** A topic that exists for a few runs, with the reader that follows it. */
final class BenchTopic implements AutoCloseable {
    private final Service service;
    private final Workload workload;
    private final String name;
    private final CheckedReader reader;
    private final double creationMillis;
    private long records;

    BenchTopic(Service service, Workload workload, Duration readerPatience) throws InterruptedException {
        this.service = service;
        this.workload = workload;
        // Never the name of a topic that somebody keeps in the same cluster, since this one is deleted.
        name = "bench-" + workload.family() + "-" + UUID.randomUUID();
        long start = System.nanoTime();
        service.createTopic(name, workload);
        creationMillis = (System.nanoTime() - start) / 1e6;
        reader = new CheckedReader(service, name, workload, readerPatience);
    }

    String name() {
        return name;
    }

    Workload workload() {
        return workload;
    }

    double creationMillis() {
        return creationMillis;
    }

    CheckedReader reader() {
        return reader;
    }

    /** How many records it holds, which is also the next record's sequence number. */
    long records() {
        return records;
    }

    void acknowledged(long total) {
        records = total;
    }

    long bytes() {
        return records * (Payloads.KEY_BYTES + workload.valueBytes());
    }

    @Override
    public void close() throws InterruptedException {
        try {
            reader.close();
        } finally {
            // Ctrl-C reaches local brokers too, and their files go anyway. A cluster that runs elsewhere stays.
            if (!Signals.received() || service.brokers().isEmpty()) {
                Thread.interrupted(); // A client may have left the flag set, and would then refuse the call.
                service.deleteTopic(name);
            }
        }
    }
}
