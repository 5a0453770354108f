package dev.ordo.ops.bench;

import dev.ordo.client.Topic;
import dev.ordo.ops.bench.Workload.Chore;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** Runs in which writers are timed for as long as heavy work on another topic's backlog takes. */
record Chores(OrdoService service, Scratch scratch, long backlogBytes, Duration readerPatience) {
    private static final Duration WITH_NO_CHORE = Duration.ofSeconds(2);

    static Workload backlogFor(Chore chore) {
        return chore == Chore.COPY ? Workloads.REPLICA_COPY : Workloads.REPLAY_UNCACHED;
    }

    Run run(Chore chore, Load backlog, Load writers) throws IOException, InterruptedException {
        if (chore == Chore.NOTHING) {
            return writers.run(WITH_NO_CHORE);
        }
        BenchTopic topic = backlog.topic();
        backlog.fill(chore == Chore.TRIM ? topic.bytes() + backlogBytes : backlogBytes);
        scratch.evict();
        ReplicaCopy copy = new ReplicaCopy(service, scratch);
        Run run = writers.during(() -> {
            switch (chore) {
                case COPY -> copy.copy(topic);
                case TRIM -> trim(topic);
                default -> replay(topic);
            }
            return Map.of();
        });
        if (chore == Chore.COPY) {
            copy.dropCopy(topic);
        }
        return run;
    }

    /** By a client of its own, or the writers' acknowledgements would queue behind its records on one connection. */
    private void replay(BenchTopic backlog) throws IOException, InterruptedException {
        try (Service other = service.anotherClient()) {
            new Replay(other, scratch, true, readerPatience).run(backlog);
        }
    }

    /** Retention deletes by the same steps. */
    private void trim(BenchTopic backlog) throws IOException, InterruptedException {
        long freeBefore = scratch.freeBytes();
        Topic topic = service.client().topic(backlog.name());
        for (int number = 0; number < topic.shards(); number++) {
            Topic shard = topic.shard(number);
            shard.trim(shard.tail().nextOffset());
        }
        scratch.awaitFree(freeBefore + backlogBytes * backlog.workload().replicas() * 5 / 6);
    }
}
