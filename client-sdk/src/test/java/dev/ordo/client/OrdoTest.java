package dev.ordo.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.protocol.Message;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class OrdoTest {
    private static final int HANG_UP = 0;

    @AutoClose
    private final ScriptedCluster cluster = new ScriptedCluster();

    private final Ordo ordo = cluster.connect(ClientOptions.defaults());

    @Test
    void aFirstCallFailsAtOnceIfNoBrokerIsThere() {
        cluster.broker(1).kill();

        assertThatThrownBy(ordo::listTopics)
                .isInstanceOf(Unavailable.class)
                .hasMessage(
                        "no broker answers at %s; start one, or check the URL",
                        cluster.broker(1).url());
    }

    @Test
    void oneLiveUrlAmongSeveralIsEnough() {
        ScriptedBroker live = cluster.addBroker();
        cluster.broker(1).kill();

        try (Ordo several = Ordo.connect(cluster.broker(1).url() + ", " + live.url() + "/")) {
            assertThat(several.createTopic("orders", TopicSpec.global()).append(List.of(Event.of("a"))))
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "localhost:7400",
                "ftp://localhost",
                "http://localhost:99999",
                "http://localhost/v1",
                "http://localhost,"
            })
    void aBadUrlIsShownTheForm(String url) {
        assertThatThrownBy(() -> Ordo.connect(url))
                .isInstanceOf(InvalidRequest.class)
                .hasMessageContaining("like http://127.0.0.1:7400");
    }

    @Test
    void aBadNameNeverBecomesAPath() {
        assertThatThrownBy(() -> ordo.deleteTopic("../cluster")).isInstanceOf(InvalidRequest.class);
    }

    @Test
    void aProxysBadGatewayIsRetriedAndSomeOtherServerIsNamed() {
        cluster.httpFaults.addAll(List.of(502, 502));
        assertThat(ordo.clusterStatus().clusterId()).isEqualTo(cluster.id);

        cluster.httpFaults.addAll(List.of(404, 200));
        assertThatThrownBy(ordo::clusterStatus).hasMessageContaining("not as an Ordo broker");
        assertThatThrownBy(ordo::clusterStatus).hasMessageContaining("not as an Ordo broker");
    }

    @Test
    void listingFollowsTheCursor() {
        cluster.createTopic(1, 1);

        assertThat(ordo.listTopics()).hasSize(2);
    }

    @Test
    void aDeleteWhoseAnswerWasLostStillSucceedsButASecondDoesNot() {
        cluster.createTopic(1, 1);
        cluster.httpFaults.add(HANG_UP);

        ordo.deleteTopic("orders");

        assertThatThrownBy(() -> ordo.deleteTopic("orders")).isInstanceOf(TopicNotFound.class);
    }

    @Test
    void aTopicThatIsGoneIsToldFromOneThatWasReplaced() {
        Topic old = ordo.createTopic("orders", TopicSpec.defaults());

        ordo.deleteTopic("orders");
        assertThatThrownBy(old::tail).isInstanceOf(TopicNotFound.class);

        ordo.createTopic("orders", TopicSpec.defaults());
        Producer producer = old.producer();
        assertThatThrownBy(producer.send(Event.of("a"))::join).hasCauseInstanceOf(TopicRecreated.class);
        assertThatThrownBy(producer::close).isInstanceOf(TopicRecreated.class);
        assertThatThrownBy(() -> old.read(From.earliest())).isInstanceOf(TopicRecreated.class);
        assertThatThrownBy(old::describe).isInstanceOf(TopicRecreated.class);
        assertThat(cluster.log(0).values()).isEmpty();
    }

    @Test
    void closingEndsAnAppendThatAnotherThreadWaitsFor() throws InterruptedException {
        cluster.broker(1).hold(Message.Append.class);
        Topic topic = ordo.createTopic("orders", TopicSpec.defaults());
        CompletableFuture<?> append = CompletableFuture.runAsync(() -> topic.append(List.of(Event.of("a"))));
        cluster.broker(1).next();

        ordo.close();

        assertThatThrownBy(append::join).hasCauseInstanceOf(OutcomeUnknown.class);
        assertThatThrownBy(topic::tail).isInstanceOf(IllegalStateException.class);
    }
}
