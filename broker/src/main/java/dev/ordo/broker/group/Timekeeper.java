package dev.ordo.broker.group;

import static java.util.Objects.requireNonNull;

import dev.ordo.protocol.GroupStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The threads that end leases, and publish the lag of the groups that this broker coordinates. */
public final class Timekeeper implements AutoCloseable {
    private static final int TICK_MILLIS = 100;
    private static final int LAG_MILLIS = 5_000;

    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(2, new DefaultThreadFactory("ordo-groups", true));
    private final Supplier<Stream<Coordinator>> coordinators;
    private final Consumer<Throwable> failed;
    private final Series lag;
    private final Series members;
    private final Series overtaken;

    public Timekeeper(Supplier<Stream<Coordinator>> coordinators, MeterRegistry meters, Consumer<Throwable> failed) {
        this.coordinators = coordinators;
        this.failed = failed;
        lag = new Series(
                MultiGauge.builder("ordo.group.lag")
                        .description("Records of a shard that a consumer group has not committed")
                        .baseUnit("records"),
                meters);
        members = new Series(
                MultiGauge.builder("ordo.group.members").description("Live members of a consumer group"), meters);
        overtaken = new Series(
                MultiGauge.builder("ordo.group.overtaken")
                        .description("1 if records were trimmed before the consumer group committed them"),
                meters);
        every(TICK_MILLIS, () -> coordinators.get().forEach(Coordinator::tick));
        every(LAG_MILLIS, this::publishLag);
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    private void publishLag() {
        coordinators.get().forEach(coordinator -> {
            for (GroupStatus group : coordinator.statusOfAll().join()) {
                Tags tags = Tags.of("topic", coordinator.topicName(), "group", group.name());
                members.put(tags, group.members().size());
                overtaken.put(tags, group.overtaken() ? 1 : 0);
                for (GroupStatus.Shard shard : requireNonNull(group.shards())) {
                    if (shard.lag() != null) {
                        lag.put(tags.and("shard", Integer.toString(shard.shard())), shard.lag());
                    }
                }
            }
        });
        List.of(lag, members, overtaken).forEach(Series::publish);
    }

    private void every(int millis, Runnable task) {
        threads.scheduleWithFixedDelay(
                () -> {
                    try {
                        task.run();
                    } catch (RuntimeException | Error e) {
                        failed.accept(e);
                    }
                },
                millis,
                millis,
                TimeUnit.MILLISECONDS);
    }
}
