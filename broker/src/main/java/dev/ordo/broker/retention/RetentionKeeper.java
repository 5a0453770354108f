package dev.ordo.broker.retention;

import dev.ordo.broker.cluster.LocalReplicas;
import dev.ordo.broker.core.Replica;
import dev.ordo.broker.metadata.Metadata;
import dev.ordo.broker.metadata.MetadataGroup;
import dev.ordo.broker.metadata.Topic;
import dev.ordo.broker.order.Sequencer;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Retention;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.TrimmedException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Once a second, trims the shards that this broker leads and that have outgrown their topic's retention. */
public final class RetentionKeeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RetentionKeeper.class);

    /** A confirmation that is older than this, as after a pause of the process, counts for nothing. */
    private static final long CONFIRMED_NANOS = TimeUnit.SECONDS.toNanos(2);

    private record Led(LogId id, Replica replica, Contents contents, Retention retention) {
        ShardLog log() {
            return replica.group().log();
        }
    }

    private record Trim(Led shard, long before, Counter meter) {}

    private final ScheduledThreadPoolExecutor thread =
            new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory("ordo-retention", true));
    private final MetadataGroup metadata;
    private final LocalReplicas replicas;
    private final ClusterClock clock;
    private final Counter byAge;
    private final Counter bySize;
    private final Map<ShardLog, Expiry> expiries = new HashMap<>();
    private final Set<LogId> proposed = ConcurrentHashMap.newKeySet();

    public RetentionKeeper(MetadataGroup metadata, LocalReplicas replicas, ClusterClock clock, MeterRegistry meters) {
        this.metadata = metadata;
        this.replicas = replicas;
        this.clock = clock;
        byAge = trims(meters, "max_age");
        bySize = trims(meters, "max_bytes");
    }

    private static Counter trims(MeterRegistry meters, String limit) {
        return Counter.builder("ordo.retention.trims")
                .description("Trims that this broker committed as leader, by the limit that called for them")
                .tag("limit", limit)
                .register(meters);
    }

    public void start() {
        thread.scheduleWithFixedDelay(this::pass, 1, 1, TimeUnit.SECONDS);
    }

    /** Interrupts nothing: a pass that is under way only reads, and its proposals are refused by closed replicas. */
    @Override
    public void close() {
        thread.shutdown();
    }

    private void pass() {
        try {
            Metadata known = metadata.known();
            List<Led> shards = ledWithRetention(known);
            expiries.keySet().retainAll(shards.stream().map(Led::log).collect(Collectors.toSet()));
            // Even with no limit by age: one may be set later, for records that are stamped now.
            OptionalLong now = clock.now(known.members());
            List<Trim> trims = new ArrayList<>();
            for (Led shard : shards) {
                Trim trim = proposed.contains(shard.id()) ? null : decide(shard, now);
                if (trim != null) {
                    trims.add(trim);
                }
            }
            if (!trims.isEmpty()) {
                proposeIfStillWanted(trims);
            }
        } catch (RuntimeException e) {
            LOG.error("A round of retention failed; the next follows in a second", e);
        }
    }

    private List<Led> ledWithRetention(Metadata known) {
        List<Led> shards = new ArrayList<>();
        for (Topic topic : known.topics()) {
            Retention retention = topic.settings().retention();
            if (retention.equals(Retention.NONE)) {
                continue;
            }
            for (int shard = 0; shard < topic.logs(); shard++) {
                LogId id = new LogId(topic.id(), topic.sequencer() == null ? shard : LogId.SEQUENCER);
                Replica replica = replicas.reached(id);
                if (replica != null && replica.group().isLeader()) {
                    Contents contents = replica instanceof Sequencer sequencer
                            ? sequencer.contents()
                            : Contents.of(replica.group().log());
                    shards.add(new Led(id, replica, contents, retention));
                }
            }
        }
        return shards;
    }

    private @Nullable Trim decide(Led shard, OptionalLong now) {
        Expiry expiry = expiries.computeIfAbsent(shard.log(), log -> new Expiry(log, shard.contents()));
        Retention limits = shard.retention();
        try {
            long aged = limits.maxAge() == null || now.isEmpty() ? 0 : expiry.byAge(limits.maxAge(), now.getAsLong());
            long outgrown = limits.maxBytes() == null ? 0 : expiry.bySize(limits.maxBytes());
            long before = Math.max(aged, outgrown);
            return before > shard.contents().startOffset()
                    ? new Trim(shard, before, before == aged ? byAge : bySize)
                    : null;
        } catch (TrimmedException overtaken) {
            return null;
        } catch (RuntimeException e) {
            if (shard.log().isOpen()) {
                LOG.warn(
                        "Cannot apply retention to {}: {}",
                        shard.replica().group().spec().name(),
                        e.getMessage());
            }
            return null;
        }
    }

    /**
     * This broker may have been down or cut off while a limit was raised. So the settings are confirmed, and only after the
     * decisions: whatever those drop had then expired under settings that were still in force.
     */
    private void proposeIfStillWanted(List<Trim> trims) {
        long askedNanos = System.nanoTime();
        if (metadata.confirmed().join().isEmpty()) {
            return;
        }
        for (Trim trim : trims) {
            Led shard = trim.shard();
            Topic topic = metadata.known().topic(shard.id().topicId());
            if (topic != null
                    && topic.settings().retention().equals(shard.retention())
                    && System.nanoTime() - askedNanos < CONFIRMED_NANOS) {
                proposed.add(shard.id());
                shard.replica()
                        .serve(new Message.Trim(shard.id(), trim.before()))
                        .thenAccept(reply -> {
                            proposed.remove(shard.id());
                            if (reply instanceof Message.Bounds) {
                                trim.meter().increment();
                            }
                        });
            }
        }
    }
}
