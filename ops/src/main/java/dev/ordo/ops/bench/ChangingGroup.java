package dev.ordo.ops.bench;

import dev.ordo.client.Consumer;
import dev.ordo.client.ConsumerOptions;
import dev.ordo.client.Entry;
import dev.ordo.client.Page;
import dev.ordo.client.ShardListener;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A consumer group that never rests: once it has settled, a new member joins, or the oldest one leaves. */
final class ChangingGroup implements Service.Follower {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Topic topic;
    private final int size;
    private final Deque<Member> members = new ArrayDeque<>();
    private final Map<Metric, Double> worst = new EnumMap<>(Metric.class);

    ChangingGroup(Topic topic, int size) {
        this.topic = topic;
        this.size = size;
    }

    /** The members call the sink, one at a time. */
    @Override
    public void poll(Duration timeout, Service.Sink sink) throws InterruptedException {
        boolean founding = members.isEmpty();
        members.forEach(Member::startCounting);
        long start = System.nanoTime();
        if (members.size() > size) {
            members.removeFirst().leave();
        } else {
            do {
                members.add(new Member(topic, sink));
            } while (members.size() < size);
        }
        awaitSettled(start);
        if (!founding) {
            note(Metric.SETTLE_MAX_MS, (System.nanoTime() - start) / 1e6);
            note(
                    Metric.SETTLE_MAX_POLLS,
                    members.stream()
                            .mapToInt(member -> member.pollsToLastMove)
                            .max()
                            .orElseThrow());
        }
        Thread.sleep(timeout.toMillis());
    }

    @Override
    public synchronized Map<Metric, Double> takeFigures() {
        Map<Metric, Double> figures = Map.copyOf(worst);
        worst.clear();
        return figures;
    }

    @Override
    public void close() {
        members.forEach(member -> member.leaving = true);
        members.forEach(Member::leave);
    }

    private synchronized void note(Metric metric, double value) {
        worst.merge(metric, value, Math::max);
    }

    private void awaitSettled(long start) throws InterruptedException {
        while (true) {
            members.forEach(Member::throwIfFailed);
            IntSummaryStatistics shares = members.stream()
                    .mapToInt(member -> member.consumer.shards().size())
                    .summaryStatistics();
            if (shares.getSum() == topic.shards() && shares.getMax() - shares.getMin() <= 1) {
                return;
            }
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new Failure("the group did not settle within %d s".formatted(PATIENCE.toSeconds()));
            }
            Thread.sleep(1);
        }
    }

    private static final class Member {
        final Consumer consumer;
        final CompletableFuture<Void> ended;

        /** Those that began since the group last changed, and the one that was under way. */
        final AtomicInteger polls = new AtomicInteger();

        volatile int pollsToLastMove;
        volatile boolean leaving;

        Member(Topic topic, Service.Sink sink) {
            ShardListener counter = new ShardListener() {
                @Override
                public void gained(Set<Integer> shards) {
                    pollsToLastMove = polls.get();
                }

                @Override
                public void lost(Set<Integer> shards) {
                    pollsToLastMove = polls.get();
                }
            };
            consumer = topic.join("bench", ConsumerOptions.defaults().withListener(counter));
            ended = CompletableFuture.runAsync(() -> work(sink), task -> {
                Thread thread = new Thread(task, "bench-member");
                thread.setDaemon(true);
                thread.start();
            });
        }

        void startCounting() {
            polls.set(1);
            pollsToLastMove = 0;
        }

        /** A poll that waits is cut short by the close, which must not come between a page and its commit. */
        void leave() {
            leaving = true;
            synchronized (this) {
                consumer.close();
            }
            ended.join();
        }

        void throwIfFailed() {
            if (ended.isCompletedExceptionally()) {
                throw ended.handle((nothing, cause) -> Terminal.explain(cause)).join();
            }
        }

        private void work(Service.Sink sink) {
            try {
                while (!leaving) {
                    polls.incrementAndGet();
                    handle(consumer.poll(POLL), sink);
                }
            } catch (IllegalStateException closed) {
                if (!leaving) {
                    throw closed;
                }
            }
        }

        private synchronized void handle(Page page, Service.Sink sink) {
            if (!leaving) {
                synchronized (sink) {
                    for (Entry entry : page) {
                        sink.accept(entry.shard(), Objects.requireNonNull(entry.value()));
                    }
                }
                consumer.commitAsync(page);
            }
        }
    }
}
