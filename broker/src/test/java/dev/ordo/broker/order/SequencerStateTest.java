package dev.ordo.broker.order;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ordo.broker.shard.Length;
import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Span;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.ShardLogOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cuts, their history and merged reads, against a plain list of the topic's records. */
class SequencerStateTest {
    private static final int SHARDS = 3;
    private static final int RECORD_BYTES = 10;

    private record Place(int shard, long shardOffset) {}

    private final List<List<Span>> shards = IntStream.range(0, SHARDS)
            .<List<Span>>mapToObj(shard -> new ArrayList<>())
            .toList();
    private final List<Place> order = new ArrayList<>();

    @TempDir
    Path directory;

    private ShardLog log;
    private SequencerState state;
    private CutHistory history;

    @BeforeEach
    void open() {
        log = ShardLog.open(directory, ShardLogOptions.DEFAULT, new RecentBytes(0), null);
        state = new SequencerState(SHARDS, log, () -> {});
        history = new CutHistory(log, state);
    }

    @AfterEach
    void close() {
        log.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void everyRecordIsFoundWhereItsCutPutIt(long seed) {
        Random random = new Random(seed);
        orderAtRandom(random);

        for (int offset = 0; offset < order.size(); offset++) {
            Place place = order.get(offset);
            Run run = history.runOf(place.shard(), place.shardOffset()).orElseThrow();
            assertThat(run.toTopic(place.shardOffset())).isEqualTo(offset);
        }
        // One shard in ten does not answer, which may shorten a read but never leaves a gap in it.
        MergedReads reads = new MergedReads((ScriptedLogs) request -> completedFuture(
                request.log().shard() >= 0 && random.nextInt(10) == 0
                        ? Refusals.NO_LEADER
                        : read((Message.Fetch) request)));
        for (int offset = 0; offset < order.size(); offset++) {
            int maxBytes = 1 + random.nextInt(600);
            Message.Reply reply = reads.fetch(
                            new Message.Fetch(new LogId(new UUID(0, 0), 0), offset, maxBytes, 0, false))
                    .join();
            if (!reply.equals(Refusals.NO_LEADER)) {
                assertFollowsOrder((Message.Records) reply, offset, maxBytes);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {4, 5, 6})
    void aTrimFreesEachShardUpToItsFirstNeededRecordAndCutsGoOnlyWhenAsked(long seed) {
        Random random = new Random(seed);
        orderAtRandom(random);
        Place first = order.get(0);

        for (int start = 1; start <= order.size(); start++) {
            apply(Goal.none(SHARDS).startingAt(start));
            List<Place> dropped = order.subList(0, start);
            assertThat(history.shardStarts())
                    .isEqualTo(IntStream.range(0, SHARDS)
                            .mapToObj(shard -> dropped.stream()
                                    .filter(place -> place.shard() == shard)
                                    .count())
                            .toList());
        }
        assertThat(history.bytes()).isZero();
        assertThat(history.runOf(first.shard(), 0)).isPresent();

        apply(Goal.none(SHARDS).keepingFrom(Long.MAX_VALUE));
        assertThat(log.startOffset()).isEqualTo(order.size());
        assertThat(history.runOf(first.shard(), 0)).isEmpty();
    }

    @Test
    void aLimitBySizeKeepsAtLeastThatManyBytes() {
        for (int cut = 1; cut <= 10; cut++) {
            apply(Goal.none(SHARDS).covering(cut % 2, new Length(cut, 100L * cut)));
        }

        assertThat(history.bytes()).isEqualTo(1_900);
        assertThat(history.offsetKeeping(200)).isEqualTo(17);
        assertThat(history.offsetKeeping(201)).isEqualTo(15);
        assertThat(history.offsetKeeping(5_000)).isZero();
    }

    @Test
    void aCutIsNeededUntilItIsTrimmedAndOlderThanAnyKeyOrRetry() {
        Duration window = Duration.ofMinutes(8);
        long minute = 60_000;
        for (int cut = 1; cut <= 30; cut++) {
            apply(Goal.none(SHARDS).at(cut * minute).covering(0, new Length(cut, cut)));
        }
        assertThat(history.neededFrom(window, 99 * minute)).isZero();

        apply(Goal.none(SHARDS).startingAt(25));

        assertThat(history.neededFrom(window, 0)).isZero();
        assertThat(history.neededFrom(window, 30 * minute)).isEqualTo(18);
        assertThat(history.neededFrom(window, 99 * minute)).isEqualTo(25);
    }

    @Test
    void aDamagedCutHidesNoOtherAndDoesNotStopRetention() throws IOException {
        for (int cut = 1; cut <= 10; cut++) {
            apply(Goal.none(SHARDS).covering(0, new Length(cut, 100L * cut)));
        }
        apply(Goal.none(SHARDS).startingAt(5));
        spoilCutThatEndsAt(new Length(6, 600));

        assertThatThrownBy(() -> history.runOf(0, 5)).isInstanceOf(DamagedRangeException.class);
        for (long intact : List.of(0L, 4L, 6L, 9L)) {
            assertThat(history.runOf(0, intact).orElseThrow().offset()).isEqualTo(intact);
        }
        assertThat(history.bytes()).isEqualTo(400);
        assertThat(history.offsetKeeping(200)).isEqualTo(8);
        assertThat(history.offsetKeeping(450)).isEqualTo(5);
    }

    @Test
    void aRunOfUnknownSizeIsStillRead() {
        shards.get(0).add(new Span(0, 2, 0, ByteBuffer.allocate(RECORD_BYTES)));
        apply(Goal.none(SHARDS).covering(0, new Length(2, 0)));
        MergedReads reads = new MergedReads((ScriptedLogs) request -> completedFuture(read((Message.Fetch) request)));

        Message.Reply reply = reads.fetch(new Message.Fetch(new LogId(new UUID(0, 0), 0), 0, 100, 0, false))
                .join();

        assertThat(((Message.Records) reply).spans()).hasSize(1);
    }

    @Test
    void aLateEntryWritesNothingAndTurnsNothingBack() {
        apply(Goal.none(SHARDS).at(2_000).covering(1, new Length(5, 50)).startingAt(3));
        Goal before = state.reached();

        apply(Goal.none(SHARDS).at(1_000).covering(1, new Length(4, 40)).startingAt(1));

        assertThat(state.reached()).isEqualTo(before);
        assertThat(log.read(0, Integer.MAX_VALUE)).hasSize(1);
    }

    @Test
    void aShardThatWouldOverfillACutGetsTheNext() {
        Goal huge =
                Goal.none(SHARDS).covering(0, new Length(2_000_000_000, 1)).covering(1, new Length(2_000_000_000, 1));

        assertThat(huge.isMetBy(apply(huge))).isFalse();
        assertThat(huge.isMetBy(apply(huge))).isTrue();
        assertThat(log.nextOffset()).isEqualTo(4_000_000_000L);
    }

    @Test
    void aSealOutlivesARestartAndEndsAllCuts() {
        apply(Goal.none(SHARDS).covering(2, new Length(1, 1)).withSeal());
        byte[] saved = state.save();
        state = new SequencerState(SHARDS, log, () -> {});
        state.restore(saved);

        apply(Goal.none(SHARDS).covering(2, new Length(2, 2)));

        assertThat(state.isSealed()).isTrue();
        assertThat(state.bounds().nextOffset()).isEqualTo(1);
    }

    private void orderAtRandom(Random random) {
        for (int cut = 0; cut < 40; cut++) {
            Goal goal = Goal.none(SHARDS).at(cut);
            for (int shard = 0; shard < SHARDS; shard++) {
                List<Span> spans = shards.get(shard);
                for (int entries = random.nextInt(3); entries > 0; entries--) {
                    long first =
                            spans.isEmpty() ? 0 : spans.get(spans.size() - 1).nextOffset();
                    int count = 1 + random.nextInt(4);
                    ByteBuffer batches = ByteBuffer.allocate(count * RECORD_BYTES);
                    spans.add(new Span(
                            first, count, 0, batches.putShort(0, (short) shard).putLong(2, first)));
                    for (int i = 0; i < count; i++) {
                        order.add(new Place(shard, first + i));
                    }
                    goal = goal.covering(shard, new Length(first + count, (first + count) * RECORD_BYTES));
                }
            }
            apply(goal);
        }
    }

    private void assertFollowsOrder(Message.Records records, long offset, int maxBytes) {
        Span first = records.spans().get(0);
        assertThat(offset).isBetween(first.firstOffset(), first.nextOffset() - 1);
        assertThat(records.spans().size() == 1 || records.batchBytes() <= maxBytes)
                .isTrue();
        long next = first.firstOffset();
        for (Span span : records.spans()) {
            assertThat(span.firstOffset()).isEqualTo(next);
            assertThat(new Place(span.batches().getShort(0), span.batches().getLong(2)))
                    .isEqualTo(order.get((int) next));
            next = span.nextOffset();
        }
    }

    private Message.Reply read(Message.Fetch fetch) {
        List<Span> all = fetch.log().shard() >= 0
                ? shards.get(fetch.log().shard())
                : log.read(fetch.offset(), fetch.maxBytes()).stream()
                        .map(cut -> new Span(cut.firstOffset(), cut.count(), cut.timestamp(), cut.payload()))
                        .toList();
        List<Span> page = new ArrayList<>();
        int bytes = 0;
        for (Span span : all) {
            if (span.nextOffset() > fetch.offset()) {
                bytes += span.batches().remaining();
                if (page.isEmpty() ? fetch.maxBytes() > 0 : bytes <= fetch.maxBytes()) {
                    page.add(span);
                }
            }
        }
        return new Message.Records(log.nextOffset(), page);
    }

    private void spoilCutThatEndsAt(Length length) throws IOException {
        byte[] stored = ByteBuffer.allocate(16)
                .putLong(length.records())
                .putLong(length.bytes())
                .array();
        try (Stream<Path> files = Files.walk(directory)) {
            Path segment = files.filter(file -> file.toString().endsWith(".cq4"))
                    .findFirst()
                    .orElseThrow();
            int at = new String(Files.readAllBytes(segment), ISO_8859_1).indexOf(new String(stored, ISO_8859_1));
            try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
                file.write(ByteBuffer.wrap(new byte[] {1}), at);
            }
        }
    }

    private Goal apply(Goal goal) {
        return state.apply(goal.encode());
    }
}
