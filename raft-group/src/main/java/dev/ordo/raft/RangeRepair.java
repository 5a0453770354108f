package dev.ordo.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ordo.storage.log.Damage;
import dev.ordo.storage.log.OffsetRange;
import dev.ordo.storage.log.ShardLog;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Patches the damage in one replica's shard log with its peers' copies, and keeps trying for as long as any is left. It
 * needs neither a leader nor the apply thread.
 */
final class RangeRepair {
    private static final Logger LOG = LoggerFactory.getLogger(RangeRepair.class);
    private static final int RETRY_MILLIS = 500;
    /** No peer had a good copy, but an operator may restore one. */
    private static final int RETRY_LOST_MILLIS = 10_000;

    private final RaftGroup<?> group;
    private final ShardLog log;
    private final RangeCopies copies;
    private final RaftHost.Events events;
    private final Consumer<Throwable> failed;

    /** Owns the fields below. */
    private final InOrder inOrder = new InOrder();

    private List<OffsetRange> counted = List.of();
    private long attempts;

    RangeRepair(RaftGroup<?> group, RangeCopies copies, RaftHost.Events events, Consumer<Throwable> failed) {
        this.failed = failed;
        this.group = group;
        this.copies = copies;
        this.events = events;
        log = group.log();
    }

    /** Never blocks. */
    void found(Damage damage) {
        if (damage == Damage.INDEX) {
            LOG.warn("Rebuilt a damaged index of {}", group.spec().name());
            events.damageFound(DamagedPart.INDEX);
            events.repaired(DamagedPart.INDEX);
        } else {
            // Only news starts an attempt, or two replicas with the same damage would ask each other without end.
            inOrder.execute(() -> {
                if (log.damage().stream().anyMatch(this::isNews)) {
                    attempt();
                }
            });
        }
    }

    private boolean isNews(OffsetRange range) {
        return !range.without(counted).isEmpty();
    }

    private void attempt() {
        try {
            if (log.isOpen()) {
                repairAll();
            }
        } catch (RuntimeException e) {
            if (log.isOpen()) {
                failed.accept(e);
            }
        }
    }

    private void repairAll() {
        List<OffsetRange> damage = log.damage();
        for (OffsetRange range : damage.stream().filter(this::isNews).toList()) {
            LOG.warn(
                    "Found damage in {}, at {}; asking the other replicas",
                    group.spec().name(),
                    range);
            events.damageFound(DamagedPart.RECORDS);
        }
        List<OffsetRange> lost = new ArrayList<>();
        List<OffsetRange> awaited = new ArrayList<>();
        damage.forEach(range -> repair(range, lost, awaited));

        for (OffsetRange range : lost) {
            if (!group.lostRanges().contains(range)) {
                LOG.error(
                        "No replica of {} has a good copy of {}. The rest stays readable; only a backup has these.",
                        group.spec().name(),
                        range);
            }
        }
        group.lost(List.copyOf(lost));
        counted = new ArrayList<>(lost);
        counted.addAll(awaited);
        long attempt = ++attempts;
        if (!counted.isEmpty()) {
            CompletableFuture.delayedExecutor(
                            awaited.isEmpty() ? RETRY_LOST_MILLIS : RETRY_MILLIS, MILLISECONDS, inOrder)
                    .execute(() -> {
                        if (attempt == attempts) {
                            attempt();
                        }
                    });
        }
    }

    /** What cannot be had is lost if every peer says that its copy is damaged too, and is otherwise awaited. */
    private void repair(OffsetRange range, List<OffsetRange> lost, List<OffsetRange> awaited) {
        boolean whole = true;
        for (long next = range.start(); next < range.end(); ) {
            RangeCopies.Supply supply = copies.fetch(group.peers(), new OffsetRange(next, range.end()));
            copies.mending.charge(supply.bytes(), () -> !log.isOpen());
            supply.excerpts().forEach(log.patches()::append);
            if (supply.trimmed()) {
                RangeCopies.follow(log, supply.end());
            } else if (supply.excerpts().isEmpty()) {
                (supply.unanswered() == 0 ? lost : awaited).add(new OffsetRange(next, supply.end()));
                whole = false;
            }
            next = supply.end();
        }
        log.patches().commit();
        if (whole) {
            LOG.info(
                    "{} {} of {}",
                    range.end() <= log.startOffset() ? "A trim dropped" : "Repaired",
                    range,
                    group.spec().name());
            events.repaired(DamagedPart.RECORDS);
        }
    }
}
