package dev.ordo.ops.faults.client;

import dev.ordo.client.AppendOptions;
import dev.ordo.client.Condition;
import dev.ordo.client.Event;
import dev.ordo.client.Fence;
import dev.ordo.client.OrdoException;
import dev.ordo.client.PartlyWritten;
import dev.ordo.client.Receipt;
import dev.ordo.client.Receipts;
import dev.ordo.client.Tail;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Terms;
import dev.ordo.protocol.Compression;
import dev.ordo.protocol.ProblemException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Calls through the SDK. Each attempt picks its own compression, which must not make a repeat look like other records. */
final class SdkApi implements Api {
    private static final Compression[] COMPRESSIONS = Compression.values();

    private final Sdk sdk;
    private final History history;
    private final SplittableRandom random;

    SdkApi(Sdk sdk, History history, SplittableRandom random) {
        this.sdk = sdk;
        this.history = history;
        this.random = random;
    }

    @Override
    public void append(Attempt attempt) {
        Request request = attempt.request;
        List<Event> events = attempt.items.stream()
                .map(item -> Sdk.event(item.log(), item.id()))
                .toList();
        call(() -> {
            try {
                Receipts receipts = sdk.topicOf(request.logs()).append(events, optionsOf(request));
                attempt.told(receipts.duplicate());
                settle(attempt.items, receipts::get);
            } catch (PartlyWritten partly) {
                settle(attempt.items, partly::receipt);
            }
            return attempt;
        });
    }

    @Override
    public Tail tail(Log log) {
        return call(() -> sdk.topicOf(log).tail());
    }

    @Override
    public Fence fence(Log log, long ifEpoch) {
        return call(() -> sdk.topicOf(log).fence(conditionOf(Terms.NONE.ifEpoch(ifEpoch))));
    }

    @Override
    public long lift(Log log, long ifEpoch) {
        return call(() -> sdk.topicOf(log).liftFence(Condition.epoch(ifEpoch))).nextOffset();
    }

    @Override
    public long trim(Log log, long before) {
        return call(() -> sdk.topicOf(log).trim(before)).startOffset();
    }

    private <T> T call(Supplier<T> action) {
        long start = System.nanoTime();
        try {
            return action.get();
        } catch (OrdoException e) {
            Duration tried = Duration.ofNanos(System.nanoTime() - start);
            Thread client = Thread.currentThread();
            if (!e.code().isVerdict() && tried.compareTo(sdk.deadline) < 0 && !client.isInterrupted()) {
                history.report(
                        Anomaly.Kind.UNEXPECTED_ANSWER, client.getName() + " gave up after only " + tried + ": " + e);
            }
            throw new ProblemException(e.problem());
        }
    }

    private AppendOptions optionsOf(Request request) {
        AppendOptions options = AppendOptions.defaults()
                .withCondition(conditionOf(request.terms()))
                .withCompression(COMPRESSIONS[random.nextInt(COMPRESSIONS.length)]);
        return request.terms().hasKey() ? options.withIdempotencyKey(request.idempotencyKey()) : options;
    }

    private static Condition conditionOf(Terms terms) {
        Condition offset = terms.hasNextOffset() ? Condition.nextOffset(terms.nextOffset()) : Condition.none();
        return terms.hasEpoch() ? offset.and(Condition.epoch(terms.epoch())) : offset;
    }

    private static void settle(List<Attempt.Item> items, IntFunction<Receipt> receipts) {
        for (int i = 0; i < items.size(); i++) {
            try {
                Receipt receipt = receipts.apply(i);
                items.get(i).acknowledged(receipt.shard(), receipt.offset());
            } catch (OrdoException e) {
                items.get(i).failed(e.problem());
            }
        }
    }
}
