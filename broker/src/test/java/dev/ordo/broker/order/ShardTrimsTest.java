package dev.ordo.broker.order;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.broker.shard.Refusals;
import dev.ordo.protocol.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ShardTrimsTest {
    private final List<String> trims = new ArrayList<>();
    private int shardDown = -1;
    private final ShardTrims shards = new ShardTrims(new UUID(0, 0), 3, (ScriptedLogs) request -> {
        trims.add(request.log().shard() + " before " + ((Message.Trim) request).before());
        return completedFuture(request.log().shard() == shardDown ? Refusals.NO_LEADER : new Message.Bounds(0, 0, 0));
    });

    @Test
    void eachShardIsAskedUntilItHasTrimmedAndThenLeftAlone() {
        shardDown = 2;
        shards.follow(9, () -> List.of(4L, 0L, 5L));
        shardDown = -1;
        shards.follow(9, List::of);
        shards.follow(9, List::of);

        assertThat(trims).containsExactly("0 before 4", "2 before 5", "2 before 5");
    }
}
