package dev.ordo.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Message;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers are those of the Reactive Streams rules. */
@Timeout(60)
class PublisherTest {
    private static final String COMPLETE = "complete";

    @AutoClose
    private final ScriptedCluster cluster = new ScriptedCluster();

    private final ScriptedBroker broker = cluster.broker(1);

    @Test
    void aSubscriberGetsWhatItAsksForAndTheEndUnasked() { // 1.1, 1.5
        Recorder subscriber = new Recorder(readerOf(3).publisherUntilTail());

        subscriber.request(2);
        assertThat(subscriber.signalsOnceIdle(2)).containsExactly(0L, 1L);
        subscriber.request(1);

        assertThat(subscriber.allSignals()).containsExactly(0L, 1L, 2L, COMPLETE);
    }

    @Test
    void demandAddsUpToUnboundedAndARequestFromASignalDoesNotRecurse() { // 3.3, 3.17
        Recorder subscriber = new Recorder(readerOf(20_000).publisherUntilTail()) {
            @Override
            public void onNext(Entry entry) {
                request(Long.MAX_VALUE - 1);
                super.onNext(entry);
            }
        };

        subscriber.request(1);

        assertThat(subscriber.allSignals())
                .hasSize(20_001)
                .startsWith(LongStream.range(0, 20_000).boxed().toArray());
    }

    @Test
    void aSubscriberThatAsksForNothingStopsTheBrokerAndACancelFreesEverything() { // 3.12, 3.13
        Topic topic = cluster.topic(1, ClientOptions.defaults().withReaderBufferBytes(64 << 10));
        IntStream.range(0, 100).forEach(i -> topic.append(List.of(Event.of(new byte[10_000]))));
        Reader reader = topic.read(From.earliest());
        Recorder subscriber = new Recorder(reader.publisher());

        subscriber.request(1);
        subscriber.signalsOnceIdle(1);
        subscriber.subscription.join().cancel();

        assertThat(subscriber.allSignals()).containsExactly(0L);
        await().until(() -> broker.count(Message.Unsubscribe.class) == 1);
        assertThat(broker.pushedBytes).hasValueLessThan(100_000);
        assertThatThrownBy(reader::publisher).hasMessageContaining("closed");
    }

    @Test
    void aCancelFromASignalIsTheLastOne() { // 1.8
        Recorder subscriber = new Recorder(readerOf(100).publisher()) {
            @Override
            public void onNext(Entry entry) {
                super.onNext(entry);
                subscription.join().cancel();
            }
        };

        subscriber.request(100);

        assertThat(subscriber.allSignals()).containsExactly(0L);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1})
    void aRequestForNothingIsAnError(long count) { // 3.9
        Recorder subscriber = new Recorder(readerOf(1).publisher());

        subscriber.request(count);

        assertThat(subscriber.allSignals()).singleElement().isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aFailureOfTheReaderIsSignalledUnasked() throws InterruptedException { // 1.4
        broker.hold(Message.Subscribe.class);
        Recorder subscriber = new Recorder(readerOf(0).publisher());

        broker.next().refuse(ErrorCode.OFFSET_TRIMMED);

        assertThat(subscriber.allSignals()).singleElement().isInstanceOf(OffsetTrimmed.class);
    }

    @Test
    void closingTheClientCompletesAFollowerAndFailsOneThatWasPromisedTheTail() {
        cluster.createTopic(1, 1);
        Ordo ordo = cluster.connect(ClientOptions.defaults());
        Topic topic = ordo.topic("orders");
        topic.append(List.of(Event.of("unread")));
        Recorder follower = new Recorder(topic.read(From.earliest()).publisher());
        Recorder bounded = new Recorder(topic.read(From.earliest()).publisherUntilTail());

        ordo.close();

        assertThat(follower.allSignals()).containsExactly(COMPLETE);
        assertThat(bounded.allSignals()).singleElement().isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aSecondSubscriberIsRefusedAndHarmsNothing() { // 1.9
        Reader reader = readerOf(2);
        Recorder first = new Recorder(reader.publisherUntilTail());
        first.request(1);
        first.signalsOnceIdle(1);

        Recorder second = new Recorder(reader.publisher());
        first.request(1);

        assertThat(second.subscription).isCompleted();
        assertThat(second.signals).singleElement().isInstanceOf(IllegalStateException.class);
        assertThat(first.allSignals()).containsExactly(0L, 1L, COMPLETE);
    }

    @Test
    void aSubscriberThatThrowsIsDropped() { // 2.13
        CompletableFuture<Throwable> reported = new CompletableFuture<>();
        Recorder subscriber = new Recorder(readerOf(2).publisher()) {
            @Override
            public void onNext(Entry entry) {
                Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> reported.complete(thrown));
                throw new ArithmeticException();
            }
        };

        subscriber.request(2);

        assertThat(reported.join()).isInstanceOf(ArithmeticException.class);
        assertThat(subscriber.allSignals()).isEmpty();
        await().until(() -> broker.count(Message.Unsubscribe.class) == 1);
    }

    private Reader readerOf(int records) {
        Topic topic = cluster.topic(1);
        topic.append(IntStream.range(0, records).mapToObj(i -> Event.of("x")).toList());
        return topic.read(From.earliest());
    }

    /** Notes each entry as its offset. */
    private static class Recorder implements Flow.Subscriber<Entry> {
        final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
        final BlockingQueue<Object> signals = new LinkedBlockingQueue<>();
        private final CompletableFuture<Thread> thread = new CompletableFuture<>();

        Recorder(Flow.Publisher<Entry> publisher) {
            publisher.subscribe(this);
        }

        void request(long count) {
            subscription.join().request(count);
        }

        /** Once at least this many have come, and the publisher waits for demand. */
        List<Object> signalsOnceIdle(int count) {
            await().until(() -> signals.size() >= count && thread.join().getState() == Thread.State.WAITING);
            return List.copyOf(signals);
        }

        /** Once the publisher's thread has ended, so that there can be no more. */
        List<Object> allSignals() {
            assertThat(thread.join().getName()).isEqualTo("ordo-publisher");
            await().until(() -> !thread.join().isAlive());
            return List.copyOf(signals);
        }

        @Override
        public void onSubscribe(Flow.Subscription given) {
            thread.complete(Thread.currentThread());
            subscription.complete(given);
        }

        @Override
        public void onNext(Entry entry) {
            signals.add(entry.offset());
        }

        @Override
        public void onError(Throwable failure) {
            signals.add(failure);
        }

        @Override
        public void onComplete() {
            signals.add(COMPLETE);
        }
    }
}
