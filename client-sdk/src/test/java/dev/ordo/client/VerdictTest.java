package dev.ordo.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.client.ScriptedBroker.Exchange;
import dev.ordo.client.transport.BrokerUrl;
import dev.ordo.client.transport.Deadline;
import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.BatchBuilder;
import dev.ordo.protocol.Compression;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.protocol.ResetTo;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the SDK concludes about conditional writes, fences and trims when answers are lost. */
@Timeout(60)
class VerdictTest {
    private static final List<Event> TWO = List.of(Event.of("a"), Event.of("b"));

    @AutoClose
    private final ScriptedCluster cluster = new ScriptedCluster();

    private final ScriptedBroker broker = cluster.broker(1);

    @AutoClose
    private final Session session = new Session(BrokerUrl.parseAll(broker.url()), ClientOptions.defaults());

    @Test
    void aVerdictSettlesAnAttemptInDoubtAndUsesUpItsSequences() throws InterruptedException {
        Topic topic = cluster.topic(1);
        broker.hold(Message.Append.class);
        CompletableFuture<Receipts> refused = call(() -> topic.append(TWO, Condition.nextOffset(5)));
        broker.next().leaveInDoubt();
        broker.next().refuse(ErrorCode.OFFSET_MISMATCH);
        assertThat(failureOf(refused))
                .isInstanceOf(ConditionFailed.class)
                .returns(Outcome.NOT_WRITTEN, OrdoException::outcome);

        CompletableFuture<Receipts> next = call(() -> topic.append(TWO));
        Exchange exchange = broker.next();
        exchange.reply(new Message.Appended(7, 0, true, false));

        assertThat(RecordBatch.baseSequence(exchange.batch(), 0)).isEqualTo(2);
        assertThat(next.join()).hasSize(2);
        assertThat(next.join().duplicate()).as("the client's own resend").isFalse();
        assertThat(broker.count(Message.Register.class)).isOne();
    }

    @Test
    void oneCallersVerdictLeavesAnothersAppendInDoubt() throws InterruptedException {
        Topic topic = cluster.topic(1);
        broker.hold(Message.Append.class);
        CompletableFuture<Receipts> conditional = call(() -> topic.append(TWO, Condition.nextOffset(5)));
        Exchange first = broker.next();
        CompletableFuture<Receipts> plain = call(() -> topic.append(TWO));

        broker.next().leaveInDoubt();
        first.refuse(ErrorCode.OFFSET_MISMATCH);
        broker.next().refuse(ErrorCode.UNKNOWN_PRODUCER);

        assertThat(failureOf(conditional)).isInstanceOf(ConditionFailed.class);
        assertThat(failureOf(plain)).isInstanceOf(OutcomeUnknown.class);
    }

    @Test
    void aFencedProducerStillLearnsWhatBecameOfItsEarlierBatches() throws InterruptedException {
        Producer producer = cluster.topic(1)
                .producer(ProducerOptions.defaults().withEpoch(1).withCompression(Compression.LZ4));
        broker.hold(Message.Append.class);
        List<CompletableFuture<Receipt>> receipts = IntStream.range(0, 3)
                .mapToObj(i -> producer.send(Event.of(new byte[BatchMemory.FULL_BATCH_BYTES])))
                .toList();
        List<Exchange> sent = List.of(broker.next(), broker.next(), broker.next());

        sent.get(0).apply();
        sent.get(0).leaveInDoubt();
        sent.get(1).refuse(ErrorCode.FENCED);
        sent.get(2).leaveInDoubt();
        broker.next().serve();

        assertThat(sent).allMatch(exchange -> RecordBatch.isCompressed(exchange.batch(), 0));
        assertThat(receipts.get(0).join().offset()).isZero();
        assertThat(receipts.subList(1, 3)).map(VerdictTest::failureOf).hasOnlyElementsOfType(Fenced.class);
        assertThatThrownBy(() -> producer.send(Event.of("later"))).isInstanceOf(Fenced.class);
        assertThatThrownBy(producer::close).isInstanceOf(Fenced.class);
    }

    @Test
    void aFenceIsRetriedUnderItsSequenceAndNeverUnderANewProducer() throws InterruptedException {
        Topic topic = cluster.topic(1);
        broker.hold(Message.Fence.class);
        CompletableFuture<Fence> fence = call(topic::fence);

        Exchange first = broker.next();
        first.hangUp();
        Exchange second = broker.next();
        second.refuse(ErrorCode.UNKNOWN_PRODUCER);

        assertThat(second.message()).isEqualTo(first.message());
        assertThat(failureOf(fence)).isInstanceOf(OutcomeUnknown.class);
    }

    @Test
    void appendsThatWaitForRoomForKeysHoldUpNoOthers() throws InterruptedException {
        Topic topic = cluster.topic(1);
        broker.hold(Message.Append.class);
        CompletableFuture<Receipts> keyed =
                call(() -> topic.append(TWO, AppendOptions.defaults().withIdempotencyKey("k")));
        Exchange waiting = broker.next();
        broker.behave();

        assertThat(topic.append(TWO).nextOffset()).isEqualTo(2);
        waiting.refuse(ErrorCode.OVERLOADED);
        assertThat(keyed.join().nextOffset()).isEqualTo(4);
    }

    @Test
    void aCallThatTimesOutInDoubtIsSentAgainOnlyForTheSakeOfALaterOne() throws InterruptedException {
        Lane lane = new Lane();
        Write<?> early = lane.submit("early", Duration.ofMillis(500));
        Write<?> late = lane.submit("late", Duration.ofMinutes(1));
        List<Exchange> held = List.of(broker.next(), broker.next());

        assertThat(outcomeOf(early)).isEqualTo(Outcome.UNKNOWN);
        broker.behave();
        held.forEach(Exchange::leaveInDoubt);

        late.result().join();
        assertThat(cluster.log(0).values()).containsExactly("first", "early", "late");
        assertThat(broker.count(Message.Register.class)).isOne();
    }

    @Test
    void aCallThatTimesOutUnwrittenIsNeverSentAgainAndLaterOnesGoOn() {
        Lane lane = new Lane();
        broker.script(exchange -> {
            if (!(exchange.message() instanceof Message.Append)) {
                exchange.serve();
            } else if (RecordBatch.baseSequence(exchange.batch(), 0) <= 1) {
                exchange.refuse(ErrorCode.OVERLOADED);
            } else {
                exchange.leaveInDoubt();
            }
        });
        Write<?> early = lane.submit("early", Duration.ofMillis(200));
        Write<?> late = lane.submit("late", Duration.ofMinutes(1));

        // Which it is depends on whether the deadline falls between two attempts.
        assertThat(outcomeOf(early)).isIn(Outcome.NOT_WRITTEN, Outcome.UNKNOWN);
        await().until(() -> broker.count(Message.Register.class) == 2);
        broker.behave();

        late.result().join();
        assertThat(cluster.log(0).values()).containsExactly("first", "late");
    }

    @Test
    void aCallThatIsRefusedForGoodTakesNoOtherWithIt() throws InterruptedException {
        Lane lane = new Lane();
        Write<?> refused = lane.submit("refused", Duration.ofMinutes(1));
        Write<?> other = lane.submit("other", Duration.ofMinutes(1));
        List<Exchange> held = List.of(broker.next(), broker.next());

        broker.behave();
        held.get(0).refuse(ErrorCode.TOO_LARGE);
        held.get(1).serve();

        assertThat(outcomeOf(refused)).isEqualTo(Outcome.NOT_WRITTEN);
        other.result().join();
        assertThat(cluster.log(0).values()).containsExactly("first", "other");
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2})
    void callsThatTimeOutAmongFaultsAreToldTheTruth(long seed) {
        Lane lane = new Lane();
        Random faults = new Random(seed);
        broker.script(exchange -> RetryTest.misbehave(exchange, faults));
        Random deadlines = new Random(seed);

        List<Write<?>> calls = IntStream.range(0, 150)
                .<Write<?>>mapToObj(i ->
                        lane.submit("call " + i, Duration.ofMillis(i % 3 == 0 ? 60_000 : deadlines.nextInt(1, 800))))
                .toList();
        calls.forEach(call -> call.result().handle((answer, thrown) -> null).join());

        List<String> log = cluster.log(0).values();
        assertThat(log).doesNotHaveDuplicates();
        for (int i = 0; i < calls.size(); i++) {
            if (i % 3 == 0 || !calls.get(i).result().isCompletedExceptionally()) {
                Message.Appended appended =
                        (Message.Appended) calls.get(i).result().join();
                assertThat(log.get((int) appended.offset())).isEqualTo("call " + i);
            } else if (outcomeOf(calls.get(i)) == Outcome.NOT_WRITTEN) {
                assertThat(log).doesNotContain("call " + i);
            }
        }
    }

    @Test
    void aTrimThatIsRefusedAfterAnUnknownAttemptStaysUnknown() throws InterruptedException {
        Topic topic = cluster.topic(1);
        broker.hold(Message.Trim.class);
        CompletableFuture<Tail> trim = call(() -> topic.trim(0));

        broker.next().leaveInDoubt();
        broker.next().refuse(ErrorCode.FORBIDDEN);

        assertThat(failureOf(trim)).isInstanceOf(OutcomeUnknown.class);
    }

    @Test
    void aResetThatIsRefusedAfterAnUnknownAttemptStaysUnknown() throws InterruptedException {
        Topic topic = cluster.topic(1);
        broker.hold(Message.Coordinate.class);
        CompletableFuture<?> reset = call(() -> topic.group("billing").reset(ResetTo.earliest()));

        broker.next().leaveInDoubt();
        broker.next().refuse(ErrorCode.GROUP_ACTIVE);

        assertThat(failureOf(reset)).isInstanceOf(OutcomeUnknown.class);
    }

    @Test
    void aChangeOfSettingsIsHonestAboutALostAnswer() {
        Topic topic = cluster.topic(1);
        cluster.httpFaults.addAll(List.of(ScriptedCluster.NO_FAULT, 0, 400));

        assertThatThrownBy(() -> topic.alter(TopicSpec.defaults().withMaxAge(Duration.ofDays(1))))
                .isInstanceOf(OutcomeUnknown.class);
    }

    @Test
    void aConditionThatCannotBeCheckedIsRefusedBeforeAnythingIsSent() {
        Topic topic = cluster.topic(2);

        assertThat(List.<Supplier<?>>of(
                        () -> topic.append(TWO, Condition.nextOffset(0)),
                        () -> topic.append(TWO, Condition.epoch(0)),
                        () -> topic.producer(ProducerOptions.defaults().withEpoch(1)),
                        topic::fence,
                        () -> topic.trim(0),
                        () -> topic.shard(0).append(List.of(), Condition.nextOffset(9)),
                        () -> topic.shard(0).fence(Condition.nextOffset(0)),
                        () -> Condition.epoch(1).and(Condition.epoch(2)),
                        () -> AppendOptions.defaults().withIdempotencyKey("")))
                .allSatisfy(misuse -> assertThatThrownBy(misuse::get).isInstanceOf(InvalidRequest.class));
        assertThatThrownBy(() -> topic.append(TWO, Condition.topicId(UUID.randomUUID())))
                .isInstanceOf(TopicRecreated.class);
        assertThat(broker.received).isEmpty();
    }

    /** The queue that a log's appends share, with a deadline of its own for each. The broker holds them. */
    private final class Lane {
        private final WriteQueue queue;

        Lane() {
            cluster.createTopic(1, 1);
            queue = session.sharedQueue(session.streams(), cluster.logId(0), false);
            submit("first", Duration.ofMinutes(1)).result().join();
            broker.hold(Message.Append.class);
        }

        Write<?> submit(String value, Duration deadline) {
            BatchBuilder records = new BatchBuilder();
            Batch.encode(Event.of(value), records);
            Batch batch = new Batch(
                    records,
                    AppendTerms.independent(null, null, null),
                    new Compressor(Compression.NONE),
                    Deadline.after(deadline));
            batch.seal();
            queue.submit(batch);
            return batch;
        }
    }

    private static Outcome outcomeOf(Write<?> write) {
        return write.result()
                .handle((answer, thrown) -> Failures.problemIn(thrown).outcome())
                .join();
    }

    private static <T> CompletableFuture<T> call(Supplier<T> blocking) {
        return CompletableFuture.supplyAsync(blocking, task -> new Thread(task).start());
    }

    private static OrdoException failureOf(CompletableFuture<?> call) {
        Throwable failure = call.handle((result, thrown) -> thrown).join();
        return (OrdoException) (failure instanceof OrdoException ? failure : failure.getCause());
    }
}
