package dev.ordo.ops.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** A run in which a new cluster is launched in an empty directory, makes a topic, takes one record, and then idles. */
record ColdStart(Service.Brokers like, Scratch parent, Workload workload, Duration readerPatience) {
    Run run(Duration idle) throws IOException, InterruptedException {
        Payloads payloads = new Payloads(workload);
        long start = System.nanoTime();
        try (Scratch scratch = new Scratch(parent.directory(), warning -> {});
                Service service = like.startAnother(scratch);
                BenchTopic topic = new BenchTopic(service, workload, readerPatience);
                Service.Writer writer = service.writer(topic.name(), workload, Map.of())) {
            writer.sendAndWait(payloads.key(0), payloads.value(0, Payloads.UNTIMED));
            double millis = (System.nanoTime() - start) / 1e6;
            topic.reader().await(1);
            Thread.sleep(idle.toMillis());
            return new Run(Map.of(
                    Metric.FIRST_ACK_MS,
                    millis,
                    Metric.RESIDENT_MIB_PER_BROKER,
                    Usage.meanResidentMib(Usage.of(service.brokers()))));
        }
    }
}
