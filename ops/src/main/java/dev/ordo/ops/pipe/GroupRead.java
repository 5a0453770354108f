package dev.ordo.ops.pipe;

import dev.ordo.client.Consumer;
import dev.ordo.client.ConsumerOptions;
import dev.ordo.client.LeaseLost;
import dev.ordo.client.Page;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/** Prints records as a member of a consumer group. A page is committed only after all of it has been written out. */
final class GroupRead implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    /** How often a busy member stops to ask whether it is done. */
    private static final long CHECK_NANOS = Duration.ofMillis(500).toNanos();

    private final Terminal terminal;
    private final Topic topic;
    private final String group;
    private final RecordOutput output;
    private final Consumer consumer;
    private final Deque<CompletableFuture<Void>> commits = new ArrayDeque<>();
    private Set<Integer> shards = Set.of();

    /** Joins the group. */
    GroupRead(Terminal terminal, Topic topic, String group, ConsumerOptions options, RecordOutput output) {
        this.terminal = terminal;
        this.topic = topic;
        this.group = group;
        this.output = output;
        consumer = topic.join(group, options);
    }

    void follow() throws IOException {
        while (true) {
            if (printPage().isEmpty() && terminal.readerHasGone()) {
                throw Failure.readerHasGone();
            }
        }
    }

    /** Fails if its goal comes no nearer for the whole patience, as when another member sits on shards that it owes. */
    void untilTail(Duration patience) throws IOException {
        List<Long> tails = IntStream.range(0, topic.logs())
                .mapToObj(shard -> topic.shard(shard).tail().nextOffset())
                .toList();
        GroupGoal goal = new GroupGoal(consumer.member(), tails);
        long lastCheck = System.nanoTime();
        long lastRecord = lastCheck;
        while (true) {
            Page page = printPage();
            long now = System.nanoTime();
            lastRecord = page.isEmpty() ? lastRecord : now;
            if (page.isEmpty() || now - lastCheck > CHECK_NANOS) {
                lastCheck = now;
                GroupStatus status = statusAfter(page);
                if (goal.isReached(status)) {
                    tellOfOthers(goal.behind(status));
                    return;
                } else if (now - lastRecord > patience.toNanos()) {
                    throw new Failure(
                            "group '%s' has records left, but none came for %s: see who holds them with ordo group describe, or raise --timeout"
                                    .formatted(group, Units.formatDuration(patience)));
                }
            }
        }
    }

    /** Sends the commits that are due, and leaves, so that others take over at once. */
    @Override
    public void close() {
        consumer.close();
    }

    private Page printPage() throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new Failure("interrupted");
        }
        Page page = consumer.poll(POLL);
        output.print(page);
        // A new shard's start is committed too, or the next run with --from latest would skip what came in between.
        if (!page.isEmpty() || !shards.equals(consumer.shards())) {
            shards = consumer.shards();
            commits.add(consumer.commitAsync(page));
        }
        while (!commits.isEmpty() && commits.getFirst().isDone()) {
            committing(commits.removeFirst()::join);
        }
        return page;
    }

    private GroupStatus statusAfter(Page printed) {
        committing(() -> consumer.commit(printed));
        return topic.group(group).status();
    }

    private void committing(Runnable commit) {
        try {
            commit.run();
        } catch (LeaseLost | CompletionException e) {
            if (!(e instanceof LeaseLost || e.getCause() instanceof LeaseLost)) {
                throw e;
            }
            commits.clear();
            warn("a shard changed hands before its commit, so the group will get some records again");
        }
    }

    private void warn(String message) {
        output.besideProgress(() -> terminal.warn(message));
    }

    private void tellOfOthers(List<GroupStatus.Shard> behind) {
        if (!behind.isEmpty()) {
            warn("other members of group '%s', such as '%s', are still reading %s"
                    .formatted(group, behind.get(0).member(), Written.count(behind.size(), "shard")));
        }
    }
}
