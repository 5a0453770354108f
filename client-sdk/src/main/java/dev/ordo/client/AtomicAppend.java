package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.transport.Deadline;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Partitioner;
import dev.ordo.protocol.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call of {@link Topic#append}: a batch for each log that it touches, all encoded before any is sent. */
final class AtomicAppend {
    private final Failures failures;
    private final Map<LogId, Part> parts = new LinkedHashMap<>();
    private final Part[] partOfEvent;
    private final int[] indexInPart;

    AtomicAppend(List<LogId> logs, List<Event> events, Failures failures) {
        this.failures = failures;
        partOfEvent = new Part[events.size()];
        indexInPart = new int[events.size()];
        int keyless = ThreadLocalRandom.current().nextInt(logs.size());
        int index = 0;
        for (Event event : events) {
            byte[] key = event.key();
            Part part = parts.computeIfAbsent(
                    logs.get(key == null ? keyless : Partitioner.shard(key, logs.size())), Part::new);
            partOfEvent[index] = part;
            indexInPart[index++] = part.records.count();
            Batch.encode(event, part.records);
        }
    }

    List<Receipt> write(Session session, Streams streams) {
        Deadline deadline = Deadline.after(session.options().deadline());
        Map<Part, Batch> batches = new LinkedHashMap<>();
        for (Part part : parts.values()) {
            Batch batch = new Batch(part.records, deadline);
            batch.seal();
            session.appendQueue(streams, part.log).submit(batch);
            batches.put(part, batch);
        }
        batches.forEach((part, batch) -> part.await(batch));

        List<OrdoException> failed = parts.values().stream()
                .map(part -> part.failure)
                .filter(Objects::nonNull)
                .toList();
        if (failed.isEmpty()) {
            return IntStream.range(0, partOfEvent.length)
                    .mapToObj(this::receipt)
                    .toList();
        }
        OrdoException worst = failed.stream()
                .filter(OutcomeUnknown.class::isInstance)
                .findFirst()
                .orElse(failed.get(0));
        if (failed.size() == parts.size()) {
            throw worst;
        }
        String detail = "%d of %d shards did not acknowledge their records: %s"
                .formatted(failed.size(), parts.size(), worst.getMessage());
        throw new PartlyWritten(Problem.of(worst.code(), detail).withOutcome(Outcome.PARTIAL), this::receipt);
    }

    private Receipt receipt(int index) {
        Part part = partOfEvent[index];
        if (part.appended == null) {
            throw requireNonNull(part.failure);
        }
        return new Receipt(part.log.shard(), part.appended.offset() + indexInPart[index], part.appended.timestamp());
    }

    private final class Part {
        private final LogId log;
        private final BatchBuilder records = new BatchBuilder();
        private Message.@Nullable Appended appended;
        private @Nullable OrdoException failure;

        Part(LogId log) {
            this.log = log;
        }

        void await(Batch batch) {
            try {
                appended = batch.result().get();
            } catch (InterruptedException e) {
                failure = failures.explain(Failures.interrupted().withOutcome(Outcome.UNKNOWN));
            } catch (ExecutionException e) {
                failure = failures.explain(Failures.problemIn(e));
            }
        }
    }
}
