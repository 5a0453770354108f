package dev.ordo.broker.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.shard.Length;
import dev.ordo.broker.shard.ShardReplay;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.LogCopy;
import dev.ordo.storage.log.ShardLog;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories, of which the sequencer and each shard have kept a beginning of their own, against a list. */
class RecutTest {
    private static final int SHARDS = 3;
    private static final int CUTS = 12;

    private record Ordered(int shard, long shardOffset, long timestamp) {}

    @TempDir
    Path home;

    private final List<ShardLog> logs = new ArrayList<>();

    @AfterEach
    void close() {
        logs.forEach(ShardLog::close);
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("ordo.recut.seeds", 20));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void whatIsLeftKeepsItsOrderAndItsTimes(int seed) {
        Random random = new Random(seed);
        int keptCuts = random.nextInt(CUTS + 1);
        int[] keptSteps = random.ints(SHARDS, 0, 2 * CUTS).toArray();
        List<ShardLog> shards = Stream.generate(() -> newLog(0)).limit(SHARDS).toList();
        ShardLog cuts = newLog(0);
        SequencerState sequencer = new SequencerState(SHARDS, cuts, () -> {});
        List<Ordered> history = new ArrayList<>();
        Goal goal = Goal.none(SHARDS);
        for (int step = 0; step < CUTS; step++) {
            for (int shard = 0; shard < SHARDS; shard++) {
                int count = random.nextInt(3);
                long length = goal.lengths().get(shard).records();
                for (int i = 0; i < count; i++) {
                    history.add(new Ordered(shard, length + i, step));
                }
                goal = goal.covering(shard, new Length(length + count, 0));
                if (count > 0 && step < keptSteps[shard]) {
                    shards.get(shard).append(step, count, ByteBuffer.allocate(1));
                }
            }
            if (step < keptCuts) {
                sequencer.apply(goal.at(step).encode());
            }
        }
        int ordered = (int) cuts.nextOffset();
        // One trim, of which each has heard or not.
        int trim = random.nextInt(history.size() / 2);
        int knownTrim = random.nextBoolean() ? Math.min(trim, ordered) : 0;
        sequencer.apply(sequencer
                .reached()
                .startingAt(knownTrim)
                .keepingFrom(random.nextInt(knownTrim + 1))
                .encode());
        for (Ordered record : history.subList(0, trim)) {
            ShardLog shard = shards.get(record.shard());
            if (keptSteps[record.shard()] % 2 == 0) {
                shard.trim(Math.min(record.shardOffset() + 1, shard.nextOffset()));
            }
        }
        List<ShardReplay> replays = shards.stream().map(ShardReplay::new).toList();
        replays.forEach(ShardReplay::finish);

        Recut recut = Recut.of(cuts, sequencer.save(), replays, this::newLog);

        List<Ordered> now = readable(recut);
        Predicate<Ordered> isLeft =
                record -> record.shardOffset() < shards.get(record.shard()).nextOffset();
        assertThat(recut.log().nextOffset())
                .isEqualTo(history.stream().filter(isLeft).count());
        assertThat(now)
                .allMatch(isLeft)
                .allMatch(record ->
                        record.shardOffset() >= shards.get(record.shard()).startOffset());
        assertThat(now).doesNotHaveDuplicates().noneMatch(history.subList(0, knownTrim)::contains);
        assertThat(now.stream().map(Ordered::timestamp)).isSorted();
        assertThat(now.stream().map(RecutTest::untimed))
                .containsAll(history.stream()
                        .skip(trim)
                        .filter(isLeft)
                        .map(RecutTest::untimed)
                        .toList());
        if (trim <= ordered) {
            List<Ordered> expected =
                    history.subList(trim, ordered).stream().filter(isLeft).toList();
            assertThat(now.stream().filter(expected::contains)).containsExactlyElementsOf(expected);
        }
        long firstLost = history.stream().limit(ordered).takeWhile(isLeft).count();
        assertThat(Math.max(recut.keptBefore(), knownTrim)).isEqualTo(Math.max(firstLost, knownTrim));
        for (long offset = recut.startOffset(); offset < recut.keptBefore(); offset++) {
            assertThat(now.get((int) (offset - recut.startOffset()))).isEqualTo(history.get((int) offset));
        }
        assertThat(StoredCuts.startOffset(recut.state())).isEqualTo(recut.startOffset());
    }

    private static Ordered untimed(Ordered record) {
        return new Ordered(record.shard(), record.shardOffset(), 0);
    }

    private static List<Ordered> readable(Recut recut) {
        List<Ordered> records = new ArrayList<>();
        for (Excerpt excerpt : recut.log().read(recut.startOffset(), 1 << 20)) {
            for (Run run : Cut.decode(excerpt.timestamp(), excerpt.payload()).runs()) {
                LongStream.range(run.toShard(recut.startOffset()), run.nextShardOffset())
                        .forEach(offset -> records.add(new Ordered(run.shard(), offset, run.timestamp())));
            }
        }
        return records;
    }

    private ShardLog newLog(long startOffset) {
        LogCopy empty = new LogCopy(home.resolve("log-" + logs.size()), bytes -> {});
        empty.trim(startOffset);
        logs.add(empty.adopt());
        return logs.get(logs.size() - 1);
    }
}
