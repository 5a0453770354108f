package dev.ordo.ops.pipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.terminal.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DeliveriesTest {
    private static final CompletableFuture<String> WRITTEN = CompletableFuture.completedFuture("receipt");

    private final Deliveries deliveries = new Deliveries();

    @Test
    void anAcknowledgementThatComesLateStillCounts() throws InterruptedException {
        CompletableFuture<String> slow = new CompletableFuture<>();
        deliveries.add(1, slow);
        deliveries.add(3, WRITTEN);

        slow.complete("receipt");

        assertThat(deliveries.written().sentence())
                .isEqualTo("Everything through line 3 was written (2 records), and nothing after.");
    }

    @Test
    void aRecordThatWasNotPlainlyRefusedMayHaveBeenWritten() throws InterruptedException {
        deliveries.add(1, WRITTEN);
        deliveries.add(2, CompletableFuture.failedFuture(new IllegalStateException()));
        deliveries.add(3, WRITTEN);
        deliveries.add(4, new CompletableFuture<>());
        deliveries.add(5, new CompletableFuture<>());

        assertThat(deliveries.written().sentence())
                .isEqualTo("Everything through line 1 was written (1 record). Also written: line 3."
                        + " Perhaps written: lines 2, 4-5. Nothing else was written.");
    }

    @Test
    void anEndTooRaggedForOneLineIsSavedInFull() throws InterruptedException, IOException {
        for (int line = 1; line <= 20; line++) {
            deliveries.add(line, line % 2 == 0 ? WRITTEN : new CompletableFuture<>());
        }

        Failure failure = new Report("t", deliveries.written(), 0, null).addTo(new Failure("interrupted"), false);

        assertThat(failure.exitCode()).isEqualTo(Failure.OUTCOME_UNKNOWN);
        assertThat(failure).hasMessageContaining("Written: 10 of lines 2-20. Perhaps written: 10 of lines 1-19.");
        Path details = Path.of(failure.getMessage().replaceFirst(".* are in (.*)\\.", "$1"));
        assertThat(details).content().contains("\"records\":10", "\"unknown\":[{\"first\":1,\"last\":1},{\"first\":3,");
        Files.delete(details);
    }
}
