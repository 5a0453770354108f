package dev.ordo.ops.faults.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.History;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Problem;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Which errors count against a rolling restart. */
class ClientTest {
    private static final Problem REFUSAL = Problem.of(ErrorCode.UNAVAILABLE, "no leader");

    private final History history = new History();

    @Test
    void aBrokersErrorDoes() {
        history.expectCalm(true);

        client(false).met(REFUSAL);

        assertThat(history.anomalies().list()).map(Anomaly::kind).containsExactly(Anomaly.Kind.RESTART_NOTICED);
    }

    @Test
    void aClosedConnectionAHastyClientsDeadlineAndAnErrorAtAnotherTimeDoNot() {
        client(false).met(REFUSAL);
        history.expectCalm(true);

        client(false).met(Client.selfMade("connection reset").withOutcome(Outcome.UNKNOWN));
        client(true).met(REFUSAL);

        assertThat(history.anomalies().list()).isEmpty();
    }

    private Client client(boolean hasty) {
        return new Client(new Client.Seat("client", history, new SplittableRandom(1), hasty)) {
            @Override
            void step() {}
        };
    }
}
