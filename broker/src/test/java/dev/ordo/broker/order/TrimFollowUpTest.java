package dev.ordo.broker.order;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class TrimFollowUpTest {
    private final List<String> trims = new ArrayList<>();
    private int shardDown = -1;
    private final TrimFollowUp followUp = new TrimFollowUp(new UUID(0, 0), 3, (ScriptedLogs) request -> {
        trims.add(request.log().shard() + " before " + ((Message.Trim) request).before());
        return completedFuture(request.log().shard() == shardDown ? Refusals.NO_LEADER : new Message.Bounds(0, 0, 0));
    });

    @Test
    void eachShardIsAskedUntilItHasTrimmedAndThenLeftAlone() {
        shardDown = 2;
        followUp.trimShards(9, () -> List.of(4L, 0L, 5L));
        shardDown = -1;
        followUp.trimShards(9, List::of);
        followUp.trimShards(9, List::of);

        assertThat(trims).containsExactly("0 before 4", "2 before 5", "2 before 5");
    }

    @Test
    void cutsOutliveATrimByTheIdempotencyWindowThoughTrimsKeepComing() {
        List<Long> needed = new ArrayList<>();
        for (long minute = 1; minute <= 24; minute++) {
            needed.add(followUp.cutsNeededFrom(
                    100 * minute,
                    Duration.ofMinutes(8),
                    Duration.ofMinutes(minute).toNanos()));
        }

        assertThat(needed.subList(0, 11)).containsOnly(0L);
        assertThat(needed.subList(11, 22)).containsOnly(100L);
        assertThat(needed.subList(22, 24)).containsOnly(1_200L);
    }
}
