package dev.ordo.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The client is only ever given broker 1. */
@Timeout(60)
class RoutingTest {
    private static final List<Event> ONE = List.of(Event.of("a"));

    @AutoClose
    private final ScriptedCluster cluster = new ScriptedCluster();

    private final ScriptedBroker given = cluster.broker(1);
    private final ScriptedBroker other = cluster.addBroker();

    @Test
    void appendsFindTheLeaderThatTheDescriptionNames() {
        Topic topic = topicLedByTheOther();

        appendUntilItReaches(other, topic);

        assertThat(given.connectionsEver).hasValue(1);
    }

    @Test
    void producersAndReadersFollowALeaderFrame() {
        Topic topic = cluster.topic(1);
        topic.read(From.earliest());

        given.tell(new Message.Leader(cluster.logId(0), 2, other.url()));

        appendUntilItReaches(other, topic);
        await().until(() -> other.count(Message.Subscribe.class) > 0);
    }

    @Test
    void anAdvertisedUrlOfAnotherClusterIsNeverUsed() {
        try (ScriptedCluster strangers = new ScriptedCluster()) {
            ScriptedBroker stranger = strangers.addBroker();
            other.advertise(stranger.url());
            Topic topic = topicLedByTheOther();

            topic.append(ONE);
            await().until(() -> stranger.connectionsEver.get() > 0 && stranger.openStreams() == 0);
            topic.append(ONE);

            assertThat(stranger.received).isEmpty();
            assertThat(given.count(Message.Append.class)).isEqualTo(2);
        }
    }

    @Test
    void anAdvertisedUrlThatNeverAnswersHoldsNothingUpAndIsTriedAgain() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 5, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            other.advertise("http://127.0.0.1:" + mute.getLocalPort());

            assertThat(topicLedByTheOther().append(ONE)).hasSize(1);

            try (var first = mute.accept();
                    var second = mute.accept()) {
                assertThat(second.getPort()).isNotEqualTo(first.getPort());
            }
        }
    }

    @Test
    void aBrokerKnownByTwoUrlsKeepsOneConnection() {
        given.advertise(given.url().replace("127.0.0.1", "localhost"));

        cluster.topic(1).append(ONE);

        await().until(() -> given.connectionsEver.get() == 2 && given.openStreams() == 1);
    }

    @Test
    void aSilentLeaderIsLeftForAnotherBroker() {
        Topic topic = topicLedByTheOther();
        appendUntilItReaches(other, topic);
        long before = topic.tail().nextOffset();

        other.freeze();

        assertThat(topic.append(ONE).get(0).offset()).isEqualTo(before);
    }

    @Test
    void aLeaderThatIsCutOffFromItsPeersIsPassedOver() {
        given.script(exchange -> exchange.refuse(ErrorCode.UNAVAILABLE));

        cluster.topic(1).append(ONE);

        assertThat(cluster.log(0).values()).containsExactly("a");
    }

    @Test
    void adminCallsOutliveTheBrokerThatWasGiven() {
        Topic topic = topicLedByTheOther();
        appendUntilItReaches(other, topic);

        given.kill();

        assertThat(topic.describe().name()).isEqualTo("orders");
    }

    private Topic topicLedByTheOther() {
        cluster.createTopic(1, 2);
        return cluster.connect(ClientOptions.defaults()).topic("orders");
    }

    private static void appendUntilItReaches(ScriptedBroker broker, Topic topic) {
        while (broker.count(Message.Append.class) == 0) {
            topic.append(ONE);
        }
    }
}
