package dev.ordo.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.ordo.protocol.Compression;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.Header;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Span;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ReaderTest {
    private static final Duration LONG = Duration.ofSeconds(50);

    @AutoClose
    private final ScriptedCluster cluster = new ScriptedCluster();

    private final ScriptedBroker broker = cluster.broker(1);

    @Test
    void anEntryIsTheEventThatWasSent() {
        Topic topic = cluster.topic(1);
        topic.append(List.of(
                Event.of("", null).withHeader("trace", "🙂").withHeader("trace", (byte[]) null),
                Event.of(new byte[] {-1})));

        List<Entry> entries = topic.read(From.earliest()).poll(LONG).entries();

        assertThat(entries.get(0).key()).isEmpty();
        assertThat(entries.get(0).value()).isNull();
        assertThat(entries.get(0).headers())
                .containsExactly(new Header("trace", "🙂".getBytes(UTF_8)), new Header("trace", null));
        assertThat(entries.get(1).keyBuffer()).isNull();
        assertThat(entries.get(1).valueBuffer()).isEqualTo(ByteBuffer.wrap(new byte[] {-1}));
        assertThat(entries.get(1).offset()).isOne();
        assertThat(entries.get(1).timestamp()).isEqualTo(1_000);
    }

    @Test
    void aReaderStartsWhereItIsToldEvenInsideABatch() {
        Topic topic = cluster.topic(1);
        append(topic, "a", "b", "c");
        append(topic, "d");

        assertThat(values(topic.read(From.earliest()).untilTail())).containsExactly("a", "b", "c", "d");
        assertThat(values(topic.read(From.offset(1)).untilTail())).containsExactly("b", "c", "d");
        assertThat(values(topic.read(From.last(2)).untilTail())).containsExactly("c", "d");
        assertThat(values(topic.read(From.since(Instant.ofEpochMilli(1_001))).untilTail()))
                .containsExactly("d");
        assertThat(values(topic.read(From.since(Instant.MAX)).untilTail())).isEmpty();
        assertThat(catchThrowableOfType(OffsetBeyondTail.class, () -> topic.read(From.offset(5)))
                        .nextOffset())
                .isEqualTo(4);

        Reader latest = topic.read(From.latest());
        assertThat(latest.poll(Duration.ZERO)).isEmpty();
        append(topic, "e");
        assertThat(values(latest.poll(LONG))).containsExactly("e");
    }

    @Test
    void offsetsAndTailsBelongToOneShard() {
        Topic topic = cluster.topic(3);
        append(topic.shard(2), "a");

        assertThat(topic.shard(2).tail()).isEqualTo(new Tail(0, 1, 0));
        assertThat(topic.shard(2).read(From.offset(0)).poll(LONG))
                .map(Entry::shard)
                .containsExactly(2);
        assertThatThrownBy(topic::tail).hasMessageContaining("choose a shard from 0 to 2");
        assertThatThrownBy(() -> topic.read(From.offset(0))).isInstanceOf(InvalidRequest.class);
        assertThatThrownBy(() -> topic.shard(3)).hasMessageContaining("no shard 3");
    }

    @Test
    void waysOfReadingShareOnePosition() {
        Topic topic = cluster.topic(1);
        append(topic, "a", "b", "c", "d");
        Reader reader = topic.read(From.earliest());

        assertThat(reader.iterator().next().valueAsString()).isEqualTo("a");
        assertThat(reader.untilTail().iterator().next().valueAsString()).isEqualTo("b");
        assertThat(values(reader.poll(LONG))).containsExactly("c", "d");
    }

    @Test
    void whatOneShardGetsPastTheTailIsLeftForLater() throws InterruptedException {
        Topic topic = cluster.topic(2);
        append(topic.shard(1), "before");
        broker.hold(Message.Subscribe.class);
        Reader reader = topic.read(From.earliest());
        List<ScriptedBroker.Exchange> subscribes = List.of(broker.next(), broker.next());
        broker.behave();

        Iterable<Entry> untilTail = reader.untilTail();
        append(topic.shard(0), "after");
        subscribes.forEach(ScriptedBroker.Exchange::serve);

        assertThat(values(untilTail)).containsExactly("before");
        append(topic.shard(0), "later still");
        assertThat(values(reader.untilTail())).containsExactly("after", "later still");
    }

    @Test
    void aReaderResumesAtItsOffsetOnAnotherBroker() {
        cluster.addBroker();
        Topic topic = cluster.topic(1);
        append(topic, "a", "b");
        Reader reader = topic.read(From.earliest());
        assertThat(values(reader.poll(LONG))).containsExactly("a", "b");

        broker.kill();
        append(topic, "c");

        assertThat(values(reader.poll(LONG))).containsExactly("c");
    }

    @Test
    void aGapFailsTheReaderAfterWhatCameBeforeIt() throws InterruptedException {
        Topic topic = cluster.topic(1);
        Stream.of("a", "b", "c").forEach(value -> append(topic, value));
        broker.hold(Message.Subscribe.class);
        Reader reader = topic.read(From.earliest());

        ScriptedBroker.Exchange subscription = broker.next();
        subscription.reply(cluster.log(0).read(0));
        subscription.reply(cluster.log(0).read(2));

        assertThat(values(reader.poll(LONG))).containsExactly("a");
        assertThatThrownBy(() -> reader.poll(LONG)).hasMessageContaining("damaged records for offset 1");
    }

    @Test
    void aFlippedBitNeverReachesTheApplication() {
        Topic topic = cluster.topic(1);
        append(topic, "a");
        ByteBuffer stored = cluster.log(0).read(0).spans().get(0).batches();
        stored.put(stored.limit() - 2, (byte) 'b');

        assertThatThrownBy(() -> topic.read(From.earliest()).poll(LONG)).hasMessageContaining("checksum");
    }

    @Test
    void aReaderThatDoesNotReadHoldsLittleHoweverManyShardsHaveABacklog() {
        Topic topic = cluster.topic(200, ClientOptions.defaults().withReaderBufferBytes(2 << 20));
        IntStream.range(0, 200).forEach(shard -> append(topic.shard(shard), "x".repeat(100_000)));

        Reader reader = topic.read(From.earliest());
        await().until(() -> broker.pushedBytes.get() > 1 << 20);
        IntStream.range(0, 50).forEach(roundTrip -> topic.shard(0).tail());

        assertThat(broker.pushedBytes.get()).isLessThan(3 << 20);
        assertThat(values(reader.untilTail())).hasSize(200);
    }

    @Test
    void aBurstOnEveryShardAtOnceIsDroppedAndFetchedAgainInTurn() {
        Topic topic = cluster.topic(50, ClientOptions.defaults().withReaderBufferBytes(256 << 10));
        Reader reader = topic.read(From.earliest());

        IntStream.range(0, 50).forEach(shard -> append(topic.shard(shard), "x".repeat(100_000)));

        await().until(() -> broker.count(Message.Unsubscribe.class) > 40);
        assertThat(values(reader.untilTail())).hasSize(50);
    }

    @Test
    void aReaderGivesUpOnALogThatStaysUnavailable() {
        Topic topic = cluster.topic(1, ClientOptions.defaults().withDeadline(Duration.ofSeconds(3)));
        Reader reader = topic.read(From.earliest());
        broker.script(exchange -> {
            exchange.refuse(ErrorCode.UNAVAILABLE);
            exchange.hangUp();
        });
        assertThatThrownBy(topic::tail).isInstanceOf(Unavailable.class);

        assertThatThrownBy(() -> reader.poll(LONG))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("gave up");
    }

    @Test
    void closingFromAnotherThreadEndsAFollower() {
        Reader reader = cluster.topic(1).read(From.earliest());
        Iterator<Entry> follower = reader.iterator();
        CompletableFuture<Boolean> more = CompletableFuture.supplyAsync(follower::hasNext);

        reader.close();

        assertThat(more.join()).isFalse();
        await().until(() -> broker.count(Message.Unsubscribe.class) == broker.count(Message.Subscribe.class));
    }

    @Test
    void aTrimBeforeTheFirstRecordMovesAReaderThatAskedForWhatIsKept() throws InterruptedException {
        Topic topic = cluster.topic(1);
        append(topic, "a", "b", "c");

        for (From from : List.of(From.earliest(), From.last(3), From.since(Instant.EPOCH))) {
            try (Reader reader = readAsTrimmedTo(2, topic, from)) {
                assertThat(values(reader.poll(LONG))).containsExactly("c");
            }
        }
        try (Reader reader = readAsTrimmedTo(3, topic, From.earliest())) {
            assertThat(reader.untilTail()).isEmpty();
            assertThat(reader.nextOffset()).isEqualTo(3);
            append(topic, "d");
            assertThat(reader.iterator().next().valueAsString()).isEqualTo("d");
        }
    }

    @Test
    void aTrimNeverMovesAReaderThatIsOwedARecord() throws InterruptedException {
        Topic topic = cluster.topic(1);
        append(topic, "a");
        for (From from : List.of(From.offset(0), From.latest())) {
            Reader reader = readAsTrimmedTo(5, topic, from);
            assertThatThrownBy(() -> reader.poll(LONG)).isInstanceOf(OffsetTrimmed.class);
        }

        broker.hold(Message.Subscribe.class);
        Reader begun = topic.read(From.earliest());
        ScriptedBroker.Exchange subscription = broker.next();
        subscription.reply(cluster.log(0).read(0));
        subscription.refuseAsTrimmed(5);

        assertThat(values(begun.poll(LONG))).containsExactly("a");
        assertThatThrownBy(() -> begun.poll(LONG))
                .isInstanceOfSatisfying(
                        OffsetTrimmed.class,
                        trimmed -> assertThat(trimmed)
                                .returns(5L, OffsetTrimmed::startOffset)
                                .returns(0, OffsetTrimmed::shard));
    }

    @Test
    void aCursorIsGoodOnlyWhereItWasTaken() {
        Topic topic = cluster.topic(2);
        append(topic.shard(1), "a", "b");
        Reader reader = topic.read(From.earliest());
        reader.iterator().next();
        From cursor = From.cursor(reader.cursor());

        assertThat(values(topic.read(cursor).untilTail())).containsExactly("b");
        assertThatThrownBy(() -> topic.shard(1).read(cursor)).hasMessageContaining("the whole of topic 'orders'");
        assertThatThrownBy(() -> topic.read(From.cursor("x" + reader.cursor()))).isInstanceOf(InvalidRequest.class);
        assertThatThrownBy(() -> cluster.topic(2).read(cursor)).isInstanceOf(TopicRecreated.class);
    }

    @Test
    void aSmallSpanThatExpandsToAGreatDealComesAPageAtATime() throws InterruptedException {
        Topic topic = cluster.topic(1);
        topic.append(
                List.of(Event.of(new byte[600_000])), AppendOptions.defaults().withCompression(Compression.ZSTD));
        ByteBuffer batch = cluster.log(0).read(0).spans().get(0).batches();
        ByteBuffer batches = ByteBuffer.allocate(5_000 * batch.remaining());
        IntStream.range(0, 5_000).forEach(i -> batches.put(batch.duplicate()));
        broker.hold(Message.Subscribe.class);
        Reader reader = topic.read(From.earliest());

        broker.next().reply(new Message.Records(5_000, List.of(new Span(0, 5_000, 0, batches.flip()))));

        assertThat(reader.poll(LONG).entries()).map(Entry::offset).containsExactly(0L, 1L);
        assertThat(reader.poll(LONG).entries()).map(Entry::offset).containsExactly(2L, 3L);
    }

    private Reader readAsTrimmedTo(long start, Topic topic, From from) throws InterruptedException {
        broker.hold(Message.Subscribe.class);
        Reader reader = topic.read(from);
        ScriptedBroker.Exchange subscription = broker.next();
        broker.behave();
        subscription.refuseAsTrimmed(start);
        return reader;
    }

    private static void append(Topic topic, String... values) {
        topic.append(Arrays.stream(values).map(Event::of).toList());
    }

    private static List<String> values(Iterable<Entry> entries) {
        return StreamSupport.stream(entries.spliterator(), false)
                .map(Entry::valueAsString)
                .toList();
    }
}
