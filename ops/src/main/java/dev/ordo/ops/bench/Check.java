package dev.ordo.ops.bench;

import dev.ordo.ops.bench.Workload.Variant;

/** Judges what is read, and throws at the first record that is missing, repeated or out of order. */
interface Check {
    static Check of(Workload workload) {
        return workload.variant() instanceof Variant.FanOut fanOut
                ? new FanOutCheck(fanOut.readers())
                : new OrderCheck(
                        workload.shards(),
                        workload.variant() instanceof Variant.OverHttp ? Payloads.KEYS : workload.producers());
    }

    void accept(int stream, long sequence);

    /** How many records have reached all who are to read them. */
    long count();
}
