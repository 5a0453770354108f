package dev.ordo.broker.order;

import dev.ordo.broker.core.Replica;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.protocol.LogId;
import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.TrimmedException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has this broker's sequencers and their shards do what no request prompts. On an idle topic that is nothing. */
public final class OrderKeeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OrderKeeper.class);
    private static final int ROUND_MILLIS = 250;

    private final ScheduledThreadPoolExecutor thread =
            new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory("ordo-order", true));
    private final MetadataGroup metadata;
    private final Function<LogId, @Nullable Replica> replicas;
    private final LongSupplier clock;

    /** The clock is the one by which records expire, in epoch milliseconds. */
    public OrderKeeper(MetadataGroup metadata, Function<LogId, @Nullable Replica> replicas, LongSupplier clock) {
        this.clock = clock;
        this.metadata = metadata;
        this.replicas = replicas;
        thread.scheduleWithFixedDelay(this::round, ROUND_MILLIS, ROUND_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Interrupts nothing: that would close the file that a round is reading. */
    @Override
    public void close() {
        thread.shutdown();
    }

    private void round() {
        for (Topic topic : metadata.known().topics()) {
            if (topic.sequencer() != null) {
                topic.raftGroups().keySet().forEach(group -> keepUp(topic, new LogId(topic.id(), group)));
            }
        }
    }

    private void keepUp(Topic topic, LogId log) {
        Replica replica = replicas.apply(log);
        try {
            if (replica instanceof SequencedShard shard) {
                shard.keepUp();
            } else if (replica instanceof Sequencer sequencer) {
                sequencer.keepUp(topic.settings().idempotencyWindow(), clock.getAsLong());
            }
        } catch (TrimmedException | DamagedRangeException e) {
            // A later trim has overtaken this one, or the read has started a repair. The next round tries again.
        } catch (RuntimeException e) {
            if (replica != null && replica.group().log().isOpen()) {
                LOG.warn("Cannot keep up the order of topic '{}': {}", topic.name(), e.getMessage());
            }
        }
    }
}
