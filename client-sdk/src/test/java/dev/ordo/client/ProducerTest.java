package dev.ordo.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Partitioner;
import dev.ordo.protocol.RecordBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A producer on a cluster that works. */
@Timeout(60)
class ProducerTest {
    @AutoClose
    private final ScriptedCluster cluster = new ScriptedCluster();

    private final ScriptedBroker broker = cluster.broker(1);

    @Test
    void anIdleLogSendsAtOnceAndWhatComesMeanwhileSharesTheNextBatch() throws InterruptedException {
        broker.hold(Message.Append.class);
        Producer producer = cluster.topic(1).producer();

        producer.send(Event.of("a"));
        ScriptedBroker.Exchange first = broker.next();
        producer.send(Event.of("b"));
        CompletableFuture<Receipt> last = producer.send(Event.of("c"));
        first.serve();
        ScriptedBroker.Exchange second = broker.next();
        second.serve();

        assertThat(RecordBatch.count(second.batch(), 0)).isEqualTo(2);
        assertThat(last.join()).isEqualTo(new Receipt(0, 2, 2_000));
    }

    @Test
    void fullBatchesArePipelinedUpToWhatTheShardRemembers() throws InterruptedException {
        broker.hold(Message.Append.class);
        Topic topic = cluster.topic(1);
        Producer producer = topic.producer();

        for (int i = 0; i < 12; i++) {
            producer.send(Event.of(new byte[300_000]));
        }
        List<ScriptedBroker.Exchange> inFlight = new ArrayList<>();
        while (inFlight.size() < Limits.MAX_BATCHES_IN_FLIGHT) {
            inFlight.add(broker.next());
        }
        topic.tail();

        assertThat(broker.count(Message.Append.class)).isEqualTo(Limits.MAX_BATCHES_IN_FLIGHT);
        broker.behave();
        inFlight.forEach(ScriptedBroker.Exchange::serve);
        producer.close();
        assertThat(topic.tail().nextOffset()).isEqualTo(12);
    }

    @Test
    void keysPickTheirShardAndKeylessRecordsMoveOnWithEachBatch() {
        Producer producer = cluster.topic(5).producer();

        assertThat(producer.send(Event.of("customer-7", "placed")).join().shard())
                .isEqualTo(Partitioner.shard("customer-7".getBytes(UTF_8), 5));
        assertThat(IntStream.range(0, 5)
                        .map(i -> producer.send(Event.of("keyless")).join().shard()))
                .containsExactlyInAnyOrder(0, 1, 2, 3, 4);
    }

    @Test
    void anInvalidRecordThrowsAndHarmsNothing() {
        try (Producer producer = cluster.topic(1).producer()) {
            producer.send(Event.of("a"));
            assertThatThrownBy(() -> producer.send(Event.of(new byte[Limits.MAX_RECORD_BYTES + 1])))
                    .isInstanceOf(InvalidRequest.class)
                    .hasMessageContaining("4MiB");
            assertThatThrownBy(() -> producer.send(Event.of("half \ud83d")))
                    .isInstanceOf(InvalidRequest.class)
                    .hasMessageContaining("lone surrogate");
            producer.send(Event.of("b".repeat(Limits.MAX_RECORD_BYTES)));
            producer.send(Event.of("c"));
        }

        assertThat(cluster.log(0).values()).map(String::length).containsExactly(1, Limits.MAX_RECORD_BYTES, 1);
    }

    @Test
    void anArrayMayBeReusedOnceSendReturns() {
        byte[] reused = {'a'};
        try (Producer producer = cluster.topic(1).producer()) {
            producer.send(Event.of(reused));
            reused[0] = 'b';
            producer.send(Event.of(reused));
        }

        assertThat(cluster.log(0).values()).containsExactly("a", "b");
    }

    @Test
    void aFullBufferBlocksTheSenderUntilTheClusterCatchesUp() throws InterruptedException {
        broker.hold(Message.Append.class);
        Producer producer = cluster.topic(1, ClientOptions.defaults().withProducerBufferBytes(64 << 10))
                .producer();
        producer.send(Event.of(new byte[100_000]));

        Thread sender = new Thread(() -> producer.send(Event.of("next")));
        sender.start();
        await().until(() -> sender.getState() == Thread.State.TIMED_WAITING);
        ScriptedBroker.Exchange first = broker.next();
        broker.behave();
        first.serve();
        sender.join();

        producer.close();
        assertThat(cluster.log(0).values()).hasSize(2).endsWith("next");
    }

    @Test
    void aCallbackRunsOffTheEventLoopAndMaySendButNotWait() throws InterruptedException {
        broker.hold(Message.Append.class);
        Producer producer = cluster.topic(1).producer();
        CompletableFuture<Receipt> receipt = producer.send(Event.of("a"));

        CompletableFuture<String> thread =
                receipt.thenApply(ignored -> Thread.currentThread().getName());
        CompletableFuture<Receipt> chained = receipt.thenCompose(ignored -> producer.send(Event.of("b")));
        CompletableFuture<Void> flushed = receipt.thenRun(producer::flush);
        ScriptedBroker.Exchange first = broker.next();
        broker.behave();
        first.serve();
        producer.flush();

        assertThat(thread.join()).isEqualTo("ordo-callbacks");
        assertThat(chained.join().offset()).isEqualTo(1);
        assertThatThrownBy(flushed::join).hasMessageContaining("cannot flush");
    }

    @Test
    void aWaiterThatGaveUpDoesNotKeepTheReceiptFromOthers() throws InterruptedException {
        broker.hold(Message.Append.class);
        Producer producer = cluster.topic(1).producer();
        CompletableFuture<Receipt> receipt = producer.send(Event.of("a"));

        assertThatThrownBy(() -> receipt.get(1, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        broker.next().serve();
        producer.flush();

        assertThat(receipt).isCompletedWithValue(new Receipt(0, 0, 1_000));
    }

    @Test
    void closingTheClientFlushesItsProducers() {
        cluster.createTopic(1, 1);
        Ordo ordo = cluster.connect(ClientOptions.defaults());
        Producer producer = ordo.topic("orders").producer();
        producer.send(Event.of("a"));

        ordo.close();

        assertThat(cluster.log(0).values()).containsExactly("a");
        assertThatThrownBy(() -> producer.send(Event.of("b"))).hasMessageContaining("closed");
    }

    @Test
    void anAppendIsOneBatchAndAppendsShareOneRegistration() {
        Topic topic = cluster.topic(1);

        topic.append(List.of(Event.of("a")));
        List<Receipt> receipts = topic.append(List.of(Event.of("b"), Event.of("c")));

        assertThat(receipts).containsExactly(new Receipt(0, 1, 2_000), new Receipt(0, 2, 2_000));
        assertThat(broker.count(Message.Register.class)).isOne();
    }

    @Test
    void anAppendWithOneInvalidEventWritesNothingToAnyShard() {
        Topic topic = cluster.topic(4);
        List<Event> events =
                List.of(Event.of("a", "1"), Event.of("b", "2"), Event.of(new byte[Limits.MAX_RECORD_BYTES + 1]));

        assertThatThrownBy(() -> topic.append(events)).isInstanceOf(InvalidRequest.class);
        topic.shard(0).tail();
        assertThat(broker.count(Message.Register.class)).isZero();
    }
}
