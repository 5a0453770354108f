package dev.ordo.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.client.transport.BrokerUrl;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A consumer holds shards only for as long as it can read them. */
@Timeout(60)
class ConsumerTest {
    private static final Duration LONG = Duration.ofMinutes(1);

    @AutoClose
    private final ScriptedCluster cluster = new ScriptedCluster();

    private final ScriptedBroker broker = cluster.broker(1);
    private volatile boolean shardIsDown;
    private volatile boolean isMember;

    @BeforeEach
    void coordinate() {
        broker.script(exchange -> {
            if (!(exchange.message() instanceof Message.Coordinate request)) {
                if (shardIsDown) {
                    exchange.refuse(ErrorCode.UNAVAILABLE);
                } else {
                    exchange.serve();
                }
            } else if (request.call() instanceof GroupCall.Sync) {
                isMember = true;
                exchange.reply(new Message.Assigned(1, List.of(0), Map.of(0, 0L)));
            } else if (request.call() instanceof GroupCall.Leave) {
                isMember = false;
                exchange.reply(new Message.Done());
            }
        });
    }

    @Test
    void oneWhoseReadingHasFailedForGoodLeaves() {
        Consumer consumer = cluster.topic(1, ClientOptions.defaults().withDeadline(Duration.ofSeconds(2)))
                .join("billing");
        shardIsDown = true;

        assertThatThrownBy(() -> consumer.poll(LONG)).isInstanceOf(OrdoException.class);

        assertThat(isMember).isFalse();
        assertThatThrownBy(() -> consumer.poll(LONG)).hasMessageContaining("closed");
    }

    @Test
    void oneThatIsInterruptedStays() {
        Consumer consumer = cluster.topic(1).join("billing");
        consumer.poll(Duration.ZERO);

        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> consumer.poll(LONG)).hasMessageContaining("interrupted");

        assertThat(Thread.interrupted()).isTrue();
        assertThat(isMember).isTrue();
    }

    @Test
    void aSyncThatLosesTheRaceWithCloseDoesNotJoinAgain() {
        Session session = new Session(BrokerUrl.parseAll(broker.url()), ClientOptions.defaults());
        try {
            Lease lease = new Lease(
                    new CoordinatorLink(session.streams(), UUID.randomUUID()),
                    new Membership("billing", "ann", 1),
                    new GroupCall.Terms(LONG, false),
                    LONG);
            lease.sync(0).join();
            lease.release().join();

            assertThat(lease.sync(1).join().shards()).isEmpty();
            assertThat(isMember).isFalse();
        } finally {
            session.close();
        }
    }
}
