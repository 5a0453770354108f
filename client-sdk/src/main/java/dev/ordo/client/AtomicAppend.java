package dev.ordo.client;

import static java.util.Objects.requireNonNull;

import dev.ordo.client.transport.Deadline;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.IdempotencyKey;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Partitioner;
import dev.ordo.protocol.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call of {@link Topic#append}: a batch for each log that it touches, all encoded before any is sent. */
final class AtomicAppend {
    private final AppendOptions options;
    private final Failures failures;

    /** By shard, the order in which an idempotency key's digest takes them. */
    private final SortedMap<Integer, Part> parts = new TreeMap<>();

    private final Part[] partOfEvent;
    private final int[] indexInPart;

    AtomicAppend(List<Destination> logs, List<Event> events, AppendOptions options, Failures failures) {
        this.options = options;
        this.failures = failures;
        partOfEvent = new Part[events.size()];
        indexInPart = new int[events.size()];
        int keyless = Partitioner.keyless(options.idempotencyKey(), logs.size());
        int index = 0;
        for (Event event : events) {
            byte[] key = event.key();
            Part part = parts.computeIfAbsent(
                    key == null ? keyless : Partitioner.shard(key, logs.size()), log -> new Part(logs.get(log)));
            partOfEvent[index] = part;
            indexInPart[index++] = part.records.count();
            Batch.encode(event, part.records);
        }
    }

    Receipts write(Session session, Streams streams) {
        AppendTerms terms = terms();
        Compressor compressor = new Compressor(options.compression());
        Deadline deadline = Deadline.after(session.options().deadline());
        Map<Part, Batch> batches = new LinkedHashMap<>();
        for (Part part : parts.values()) {
            Batch batch = new Batch(part.records, terms, compressor, deadline);
            batch.seal();
            session.sharedQueue(streams, part.log.shard(), terms.key() != null).submit(batch);
            batches.put(part, batch);
        }
        batches.forEach((part, batch) -> part.await(batch));
        throwIfAnyFailed();
        return new Receipts(
                IntStream.range(0, partOfEvent.length).mapToObj(this::receipt).toList(),
                !parts.isEmpty() && parts.values().stream().allMatch(Part::wasDuplicate));
    }

    private AppendTerms terms() {
        String key = options.idempotencyKey();
        return AppendTerms.independent(
                options.condition().nextOffset,
                options.condition().epoch,
                key == null
                        ? null
                        : IdempotencyKey.of(
                                key,
                                parts.values().stream()
                                        .map(part -> part.records.build())
                                        .toList()));
    }

    private void throwIfAnyFailed() {
        List<OrdoException> failed = parts.values().stream()
                .map(part -> part.failure)
                .filter(Objects::nonNull)
                .toList();
        if (failed.isEmpty()) {
            return;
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
        return new Receipt(part.log.shownAs(), part.appended.offset() + indexInPart[index], part.appended.timestamp());
    }

    private final class Part {
        private final Destination log;
        private final BatchBuilder records = new BatchBuilder();
        private Message.@Nullable Appended appended;
        private @Nullable OrdoException failure;

        Part(Destination log) {
            this.log = log;
        }

        void await(Batch batch) {
            try {
                appended = failures.awaitWrite(batch.result());
            } catch (OrdoException e) {
                failure = e;
            }
        }

        boolean wasDuplicate() {
            return appended != null && appended.duplicate();
        }
    }
}
