package dev.ordo.broker.cluster;

import static dev.ordo.broker.cluster.KeyAllowances.KEYS_PER_BROKER;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Shards that take all the keys that they are allowed, round by round. */
class KeyAllowancesTest {
    private static final int KEYS_PER_ROUND = 1_000;

    private static final class Shard {
        final Set<Integer> pool;
        int keys;

        Shard(Set<Integer> pool) {
            this.pool = pool;
        }
    }

    private final KeyAllowances allowances = new KeyAllowances();
    private final List<Shard> shards = new ArrayList<>();

    @Test
    void aLoneBusyShardGetsHalfABrokersBudgetHoweverManyAreIdle() {
        placeOnEveryThreeOf(7);

        fill(shards.subList(0, 1), Set.of(1, 2, 3, 4, 5, 6, 7));

        assertThat(shards.get(0).keys).isEqualTo(KEYS_PER_BROKER / 2);
    }

    @Test
    void busyShardsLeaveRoomForOneThatComesLate() {
        IntStream.range(0, 12).forEach(shard -> shards.add(new Shard(Set.of(1, 2, 3))));
        fill(shards.subList(1, 12), Set.of(1, 2, 3));

        fill(shards, Set.of(1, 2, 3));

        assertThat(shards.get(0).keys).isGreaterThan(KEYS_PER_BROKER / 30);
        assertThat(keysOn(1)).isLessThanOrEqualTo(KEYS_PER_BROKER);
    }

    @Test
    void aBrokerThatIsDownWillNotComeBackToMoreThanItsBudget() {
        placeOnEveryThreeOf(7);

        fill(shards.stream().filter(shard -> shard.pool.contains(1)).toList(), Set.of(2, 3, 4, 5, 6, 7));

        assertThat(keysOn(1)).isBetween(KEYS_PER_BROKER / 2, KEYS_PER_BROKER);
    }

    @Test
    void keysThatThisBrokerGotAfterAPeerReportedThemCountOnce() {
        Set<Integer> pool = Set.of(1, 2);
        allowances.placed(List.of(pool));
        allowances.reported(2, HeldKeys.of(Map.of(pool, 300_000)));

        assertThat(allowances.limit(pool, 300_000, 300_000)).isEqualTo(KEYS_PER_BROKER / 2);
    }

    private void placeOnEveryThreeOf(int brokers) {
        for (int a = 1; a <= brokers; a++) {
            for (int b = a + 1; b <= brokers; b++) {
                for (int c = b + 1; c <= brokers; c++) {
                    shards.add(new Shard(Set.of(a, b, c)));
                }
            }
        }
    }

    private void fill(List<Shard> busy, Set<Integer> up) {
        allowances.placed(shards.stream().map(shard -> shard.pool).distinct().toList());
        for (int round = 0; round < 500; round++) {
            Map<Set<Integer>, Integer> held = keysByPool(shards.stream());
            up.forEach(broker -> allowances.reported(broker, reportOf(broker)));
            for (Shard shard : busy) {
                int limit = allowances.limit(shard.pool, held.get(shard.pool), shard.keys);
                shard.keys = Math.max(shard.keys, Math.min(limit, shard.keys + KEYS_PER_ROUND));
            }
        }
    }

    private int keysOn(int broker) {
        return reportOf(broker).total();
    }

    private HeldKeys reportOf(int broker) {
        ByteBuf sent = Unpooled.buffer();
        HeldKeys.of(keysByPool(shards.stream().filter(shard -> shard.pool.contains(broker))))
                .writeTo(sent);
        return HeldKeys.readFrom(sent.nioBuffer());
    }

    private static Map<Set<Integer>, Integer> keysByPool(Stream<Shard> shards) {
        return shards.collect(toMap(shard -> shard.pool, shard -> shard.keys, Integer::sum));
    }
}
