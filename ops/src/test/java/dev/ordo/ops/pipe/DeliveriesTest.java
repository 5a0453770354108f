package dev.ordo.ops.pipe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DeliveriesTest {
    private final Deliveries deliveries = new Deliveries();

    @Test
    void anAcknowledgementThatComesLateStillCounts() {
        CompletableFuture<String> slow = new CompletableFuture<>();
        deliveries.add(1, slow);
        deliveries.add(3, CompletableFuture.completedFuture("receipt"));

        slow.complete("receipt");

        assertThat(deliveries.summary())
                .isEqualTo("Everything through line 3 was written (2 records), and nothing after.");
    }

    @Test
    void aRecordThatWasNotPlainlyRefusedMayHaveBeenWritten() {
        deliveries.add(1, CompletableFuture.completedFuture("receipt"));
        deliveries.add(2, CompletableFuture.failedFuture(new IllegalStateException()));
        deliveries.add(3, CompletableFuture.completedFuture("receipt"));
        deliveries.add(4, new CompletableFuture<>());

        assertThat(deliveries.summary())
                .isEqualTo("Everything through line 1 was written (1 record)."
                        + " Lines 2 to 4 are in doubt: 1 written, 2 unknown. Nothing else was written.");
    }
}
