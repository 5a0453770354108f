package dev.ordo.ops.bench;

import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.protocol.RebalanceRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** A run in which a topic of one replica gets a second, unthrottled, and the same disk then writes as many bytes alone. */
record ReplicaCopy(OrdoService service, Scratch scratch) {
    Run run(BenchTopic backlog) throws IOException, InterruptedException {
        double speed = copy(backlog);
        dropCopy(backlog);
        return new Run(Map.of(
                Metric.COPY_MB_PER_SECOND, speed,
                Metric.BUFFERED_DISK_MB_PER_SECOND, Machine.writeSpeed(scratch.directory(), backlog.bytes(), false),
                Metric.DIRECT_DISK_MB_PER_SECOND, Machine.writeSpeed(scratch.directory(), backlog.bytes(), true)));
    }

    /** Returns the MB a second. */
    double copy(BenchTopic backlog) throws InterruptedException {
        Ordo ordo = service.client();
        Topic topic = ordo.topic(backlog.name());
        ordo.maintenance().rebalance(new RebalanceRequest("unlimited", null));
        double copiedBefore = copiedRecords();

        long start = System.nanoTime();
        setReplicas(topic, 2);
        double micros = (System.nanoTime() - start) / 1e3;

        double copied = copiedRecords() - copiedBefore;
        if (copied < backlog.records()) {
            throw new Failure("only %.0f of %d records were copied".formatted(copied, backlog.records()));
        }
        return backlog.bytes() / micros;
    }

    void dropCopy(BenchTopic backlog) throws IOException, InterruptedException {
        long freeBefore = scratch.freeBytes();
        setReplicas(service.client().topic(backlog.name()), 1);
        service.client().maintenance().rebalance(new RebalanceRequest("default", null));
        scratch.settle(freeBefore + backlog.bytes() / 2);
    }

    private void setReplicas(Topic topic, int replicas) throws InterruptedException {
        topic.alter(TopicSpec.defaults().withReplicas(replicas));
        Patience.await(
                "the replicas did not change",
                Duration.ofMillis(20),
                () -> topic.describe().placement().get(0).replicas().size() == replicas
                        && !service.client().maintenance().status().active());
    }

    private double copiedRecords() {
        return service.counters().stream().mapToDouble(Counters::copiedRecords).sum();
    }
}
