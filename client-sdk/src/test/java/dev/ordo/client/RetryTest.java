package dev.ordo.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.ordo.client.ScriptedBroker.Exchange;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Partitioner;
import dev.ordo.protocol.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules on which "once, in order, and honest about it" rests. */
@Timeout(60)
class RetryTest {
    @AutoClose
    private final ScriptedCluster cluster = new ScriptedCluster();

    private final ScriptedBroker broker = cluster.broker(1);

    @BeforeEach
    void holdAppends() {
        broker.hold(Message.Append.class);
    }

    @Test
    void aBatchWhoseAnswerWasLostIsSentAgainUnchangedAndWrittenOnce() throws InterruptedException {
        CompletableFuture<Receipt> receipt = cluster.topic(1).producer().send(Event.of("a"));

        Exchange first = broker.next();
        first.apply();
        first.hangUp();
        Exchange second = broker.next();
        second.serve();

        assertThat(second.batch()).isEqualTo(first.batch());
        assertThat(receipt.join().offset()).isZero();
        assertThat(cluster.log(0).values()).containsExactly("a");
    }

    @Test
    void aRefusalInThePipelineIsRetriedFromThereInOrder() throws InterruptedException {
        List<CompletableFuture<Receipt>> receipts =
                sendFullBatches(cluster.topic(1).producer(), 3);

        List<Exchange> sent = List.of(broker.next(), broker.next(), broker.next());
        broker.behave();
        sent.get(0).serve();
        sent.get(1).refuse(ErrorCode.OVERLOADED);
        sent.get(2).serve();

        assertThat(receipts).map(receipt -> receipt.join().offset()).containsExactly(0L, 1L, 2L);
        assertThat(cluster.log(0).values()).map(value -> value.charAt(0)).containsExactly('0', '1', '2');
    }

    @Test
    void aLaterAcknowledgementWaitsForAnEarlierOneInDoubt() throws InterruptedException {
        List<CompletableFuture<Receipt>> receipts =
                sendFullBatches(cluster.topic(1).producer(), 2);

        Exchange first = broker.next();
        first.apply();
        broker.next().serve();
        first.leaveInDoubt();
        Exchange again = broker.next();

        assertThat(receipts).noneMatch(CompletableFuture::isDone);
        again.serve();
        assertThat(receipts).map(receipt -> receipt.join().offset()).containsExactly(0L, 1L);
        assertThat(broker.count(Message.Append.class)).isEqualTo(3);
    }

    @Test
    void aRefusalAfterAnUnknownAttemptStaysUnknown() throws InterruptedException {
        Producer producer = cluster.topic(1).producer();
        CompletableFuture<Receipt> receipt = producer.send(Event.of("a"));

        broker.next().leaveInDoubt();
        broker.next().refuse(ErrorCode.OVERLOADED);
        broker.next().refuse(ErrorCode.FORBIDDEN);

        assertThat(failureOf(receipt)).isInstanceOf(OutcomeUnknown.class);
        assertThatThrownBy(producer::close).isInstanceOf(OutcomeUnknown.class);
    }

    @Test
    void anExpiredProducerRegistersAgainIfNothingIsInDoubt() throws InterruptedException {
        Producer producer = cluster.topic(1).producer();
        producer.send(Event.of("a"));
        broker.next().serve();
        producer.flush();

        cluster.log(0).forgetProducers();
        broker.behave();
        producer.send(Event.of("b"));
        producer.close();

        assertThat(cluster.log(0).values()).containsExactly("a", "b");
        assertThat(broker.count(Message.Register.class)).isEqualTo(2);
    }

    @Test
    void anExpiredProducerNeverRepeatsABatchInDoubt() throws InterruptedException {
        Producer producer = cluster.topic(1).producer();
        producer.send(Event.of("a"));

        Exchange first = broker.next();
        first.apply();
        cluster.log(0).forgetProducers();
        broker.behave();
        first.leaveInDoubt();

        assertThatThrownBy(producer::close).isInstanceOf(OutcomeUnknown.class);
        assertThat(cluster.log(0).values()).containsExactly("a");
    }

    @Test
    void nothingFollowsARecordThatFailedForGood() throws InterruptedException {
        Producer producer = cluster.topic(1).producer();
        List<CompletableFuture<Receipt>> receipts = sendFullBatches(producer, 2);
        receipts.add(producer.send(Event.of("still waiting")));

        List<Exchange> sent = List.of(broker.next(), broker.next());
        sent.get(0).refuse(ErrorCode.FORBIDDEN);
        sent.get(1).serve();

        assertThat(receipts).map(receipt -> failureOf(receipt).outcome()).containsOnly(Outcome.NOT_WRITTEN);
        assertThatThrownBy(() -> producer.send(Event.of("later"))).hasMessageContaining("an earlier one failed");
        assertThatThrownBy(producer::close).hasMessageContaining("forbidden");
        assertThat(cluster.log(0).values()).isEmpty();
    }

    @Test
    void whatWasInFlightAtAFailureIsInDoubtAndWhatWasNotIsNot() throws InterruptedException {
        Producer producer = cluster.topic(1).producer();
        CompletableFuture<Receipt> sent = producer.send(Event.of("a"));
        Exchange first = broker.next();
        CompletableFuture<Receipt> waiting = producer.send(Event.of("b"));

        first.reply(new Message.Failed(Problem.of(ErrorCode.INTERNAL, "no outcome given")));

        assertThat(failureOf(sent).outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(failureOf(waiting).outcome()).isEqualTo(Outcome.NOT_WRITTEN);
        assertThatThrownBy(producer::close).isInstanceOf(OutcomeUnknown.class);
    }

    @Test
    void theDeadlineEndsARecordThatIsNeverAnswered() {
        Topic topic = cluster.topic(1, ClientOptions.defaults().withDeadline(Duration.ofSeconds(3)));

        assertThatThrownBy(() -> topic.append(List.of(Event.of("a"))))
                .isInstanceOf(OutcomeUnknown.class)
                .hasMessageContaining("gave up after 3s");
    }

    @Test
    void theDeadlineReportsTheLastRefusalOfARecordThatWasNeverTaken() {
        broker.script(exchange -> exchange.refuse(ErrorCode.DISK_FULL));
        Topic topic = cluster.topic(1, ClientOptions.defaults().withDeadline(Duration.ofSeconds(3)));

        Unavailable failure = catchThrowableOfType(Unavailable.class, () -> topic.append(List.of(Event.of("a"))));

        assertThat(failure.code()).isEqualTo(ErrorCode.DISK_FULL);
        assertThat(failure.outcome()).isEqualTo(Outcome.NOT_WRITTEN);
        broker.behave();
        assertThat(topic.append(List.of(Event.of("b"))).get(0).offset()).isZero();
    }

    @Test
    void anAppendThatOneShardRefusesSaysWhichEventsAreIn() {
        broker.script(exchange -> {
            if (exchange.message() instanceof Message.Append append
                    && append.log().shard() == 1) {
                exchange.refuse(ErrorCode.FORBIDDEN);
            } else {
                exchange.serve();
            }
        });
        Topic topic = cluster.topic(2);
        List<Event> events = IntStream.range(0, 10)
                .mapToObj(i -> Event.of("key" + i, "value"))
                .toList();

        PartlyWritten failure = catchThrowableOfType(PartlyWritten.class, () -> topic.append(events));

        assertThat(failure.outcome()).isEqualTo(Outcome.PARTIAL);
        IntStream.range(0, 10).forEach(i -> {
            if (Partitioner.shard(events.get(i).key(), 2) == 0) {
                assertThat(failure.receipt(i).shard()).isZero();
            } else {
                assertThatThrownBy(() -> failure.receipt(i)).hasMessageContaining("forbidden");
            }
        });
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void underRandomFaultsEveryThreadsRecordsAreReadOnceAndInOrder(long seed) {
        Random faults = new Random(seed);
        Stream.of(broker, cluster.addBroker()).forEach(each -> each.script(exchange -> misbehave(exchange, faults)));
        Topic topic = cluster.topic(
                3, ClientOptions.defaults().withProducerBufferBytes(4 << 20).withReaderBufferBytes(256 << 10));
        int perThread = 5_000;

        try (Reader reader = topic.read(From.earliest())) {
            try (Producer producer = topic.producer()) {
                IntStream.range(0, 4)
                        .mapToObj(thread -> CompletableFuture.runAsync(
                                () -> IntStream.range(0, perThread)
                                        .forEach(i ->
                                                producer.send(Event.of("thread" + thread, i + " ".repeat(i % 999)))),
                                task -> new Thread(task).start()))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
            Map<String, List<Integer>> read = new HashMap<>();
            for (Entry entry : reader.untilTail()) {
                read.computeIfAbsent(entry.keyAsString(), key -> new ArrayList<>())
                        .add(Integer.valueOf(entry.valueAsString().strip()));
            }
            assertThat(read.values())
                    .hasSize(4)
                    .allMatch(IntStream.range(0, perThread).boxed().toList()::equals);
        }
    }

    static void misbehave(Exchange exchange, Random faults) {
        int fault = faults.nextInt(20);
        if (fault == 0) {
            exchange.hangUp();
        } else if (fault == 1) {
            exchange.refuse(ErrorCode.UNAVAILABLE);
        } else if (fault < 4 && exchange.message() instanceof Message.LogRequest) {
            exchange.apply();
            exchange.leaveInDoubt();
        } else {
            exchange.serve();
        }
    }

    /** Each record is too large to share a batch, and begins with its index. */
    private static List<CompletableFuture<Receipt>> sendFullBatches(Producer producer, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> producer.send(Event.of(i + " ".repeat(BatchMemory.FULL_BATCH_BYTES))))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static OrdoException failureOf(CompletableFuture<Receipt> receipt) {
        return (OrdoException)
                catchThrowableOfType(CompletionException.class, receipt::join).getCause();
    }
}
