package dev.ordo.ops.faults.client;

import dev.ordo.client.Consumer;
import dev.ordo.client.ConsumerOptions;
import dev.ordo.client.OrdoException;
import dev.ordo.client.Page;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.ProblemException;
import java.time.Duration;
import java.util.List;

/** A member that is an SDK consumer. When it stalls, the SDK gives up its lease. */
final class SdkMember extends Member {
    private final Sdk sdk;
    private Consumer consumer;

    SdkMember(Seat seat, Sdk sdk, List<Log> logs) {
        super(seat, logs);
        this.sdk = sdk;
    }

    @Override
    Committer poll(Positions positions) {
        if (consumer == null) {
            ConsumerOptions options =
                    ConsumerOptions.defaults().withLease(LEASE).withMaxProcessing(LEASE);
            consumer = sdk.topicOf(logs).join(GROUP, options);
        }
        Consumer polled = consumer;
        Page page;
        try {
            page = polled.poll(Duration.ofMillis(300));
        } catch (OrdoException e) {
            // A failure to read has closed it.
            finish();
            endSession();
            throw e;
        }
        page.forEach(positions::add);
        return () -> {
            try {
                polled.commit(page);
            } catch (OrdoException e) {
                throw new ProblemException(e.problem());
            }
        };
    }

    @Override
    GroupStatus status() {
        return sdk.topicOf(logs).group(GROUP).status();
    }

    @Override
    void quit(Polled page) {
        finish();
        endSession();
    }

    @Override
    void finish() {
        try (Consumer closing = consumer) {
            consumer = null;
        }
    }
}
