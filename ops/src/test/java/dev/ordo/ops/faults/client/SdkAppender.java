package dev.ordo.ops.faults.client;

import dev.ordo.client.Event;
import dev.ordo.client.OrdoException;
import dev.ordo.client.PartlyWritten;
import dev.ordo.client.Receipt;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Log;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;

/** Atomic appends through the SDK. */
final class SdkAppender extends Appender {
    private final Sdk sdk;

    SdkAppender(Seat seat, Sdk sdk, int recordsPerSecond) {
        super(seat, recordsPerSecond);
        this.sdk = sdk;
    }

    @Override
    void send(List<Log> logs, List<Item> items) {
        List<Event> events = items.stream()
                .map(item -> Sdk.event(item.batch().log(), item.id()))
                .toList();
        long start = System.nanoTime();
        try {
            settle(items, sdk.topicOf(logs).append(events)::get);
        } catch (OrdoException e) {
            Duration tried = Duration.ofNanos(System.nanoTime() - start);
            if (tried.compareTo(sdk.deadline) < 0 && !Thread.currentThread().isInterrupted()) {
                history.report(Anomaly.Kind.UNEXPECTED_ANSWER, name + " gave up after only " + tried + ": " + e);
            }
            if (e instanceof PartlyWritten partly) {
                settle(items, partly::receipt);
            } else {
                items.forEach(item -> item.batch().failed(item.index(), e.outcome()));
            }
            throw e;
        }
    }

    private static void settle(List<Item> items, IntFunction<Receipt> receipts) {
        for (int i = 0; i < items.size(); i++) {
            Item item = items.get(i);
            try {
                Receipt receipt = receipts.apply(i);
                item.batch().acknowledged(item.index(), receipt.shard(), receipt.offset());
            } catch (OrdoException e) {
                item.batch().failed(item.index(), e.outcome());
            }
        }
    }
}
