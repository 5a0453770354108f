package dev.ordo.client;

import dev.ordo.client.transport.Deadline;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.Membership;
import dev.ordo.protocol.Message;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A member of a consumer group. It streams its share of the topic's shards from their leaders, and delivers each record at
 * least once. Shards move only inside {@link #poll}, so commit a page before polling again.
 *
 * <p>One thread at a time polls. Any thread may commit or close.
 */
public final class Consumer implements AutoCloseable {
    /** How long a poll that waits for records goes without looking for news of the group. */
    private static final long GLANCE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Session session;
    private final Membership who;
    private final Reader reader;
    private final Failures failures;
    private final ShardListener listener;
    private final Lease lease;
    private final Commits commits;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile Set<Integer> shards = Set.of();
    private long generation;
    private @Nullable CompletableFuture<Message.Assigned> syncing;

    Consumer(
            Session session,
            CoordinatorLink coordinator,
            String group,
            ConsumerOptions options,
            Reader reader,
            Failures failures) {
        UUID random = UUID.randomUUID();
        String member = options.member() != null
                ? options.member()
                : "consumer-" + random.toString().substring(0, 8);
        this.session = session;
        this.reader = reader;
        this.failures = failures;
        who = new Membership(group, member, random.getLeastSignificantBits());
        listener = options.listener();
        lease = new Lease(
                coordinator, who, new GroupCall.Terms(options.lease(), options.fromLatest()), options.maxProcessing());
        commits = new Commits(coordinator, who);
        syncing = lease.sync(generation);
        try {
            failures.await(syncing);
        } catch (OrdoException e) {
            lease.release();
            throw e;
        }
    }

    /** Its name in the group. */
    public String member() {
        return who.member();
    }

    /** The shards that it had at the end of its last poll. None means that it stands by. */
    public Set<Integer> shards() {
        return shards;
    }

    /**
     * Returns the records that have arrived, waiting up to the timeout for the first. The page is empty if none did, or if
     * the consumer was closed meanwhile. A failure to read, such as a shard that has no leader for the client's whole
     * deadline, closes the consumer, so that other members get its shards.
     *
     * @throws OffsetTrimmed if records were trimmed before the group read them; it must then be {@linkplain Group#reset
     *     reset}
     */
    public Page poll(Duration timeout) {
        if (closed.get()) {
            throw new IllegalStateException("this consumer is closed");
        }
        Deadline end = Deadline.after(timeout);
        do {
            long nanos = Math.max(0, Math.min(GLANCE_NANOS, end.remainingNanos()));
            Page page = lease.poll() && syncing == null ? read(nanos) : sync(nanos);
            if (!page.isEmpty()) {
                return page.committing(positions());
            }
        } while (!end.hasPassed() && !closed.get());
        return Page.EMPTY.committing(positions());
    }

    /**
     * Records durably that this page and all before it have been dealt with. It is all or nothing, and never moves an
     * offset back.
     *
     * @throws LeaseLost if a shard that it would advance has changed hands
     */
    public void commit(Page page) {
        CompletableFuture<Void> done = commits.add(commitOf(page));
        commits.flush();
        failures.awaitWrite(done);
    }

    /**
     * The same without waiting. It is sent within 100 ms, together with later ones, and in any case before a shard is
     * given up or the consumer is closed.
     */
    public CompletableFuture<Void> commitAsync(Page page) {
        CompletableFuture<Void> result = new CompletableFuture<>();
        commits.add(commitOf(page))
                .whenComplete((done, failure) -> session.callbacks().execute(() -> {
                    if (failure == null) {
                        result.complete(null);
                    } else {
                        result.completeExceptionally(failures.explain(Failures.problemIn(failure)));
                    }
                }));
        return result;
    }

    /** Leaves the group, so that others take its shards at once. It commits nothing by itself. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        reader.close();
        commits.flush().join();
        lease.release().join();
        session.closed(this);
        announce(shards, Set.of(), Set.of());
    }

    private Page read(long nanos) {
        try {
            return reader.poll(Duration.ofNanos(nanos));
        } catch (OrdoException e) {
            // Except for an interrupt, the reader has stopped for good.
            if (!Thread.currentThread().isInterrupted()) {
                close();
            }
            throw e instanceof OffsetTrimmed ? new OffsetTrimmed(e.problem().overtaking(who.group())) : e;
        } catch (IllegalStateException e) {
            if (closed.get()) {
                return Page.EMPTY;
            }
            throw e;
        }
    }

    /** A sync outlives a poll that times out, and the next one takes it up. */
    private Page sync(long nanos) {
        if (syncing == null) {
            long held = generation;
            syncing = commits.flush().thenCompose(sent -> lease.sync(held));
        }
        try {
            Message.Assigned assigned = syncing.get(nanos, TimeUnit.NANOSECONDS);
            syncing = null;
            if (!closed.get()) {
                follow(assigned);
            }
        } catch (TimeoutException stillUnderWay) {
            return Page.EMPTY;
        } catch (InterruptedException e) {
            throw failures.explain(Failures.interrupted());
        } catch (ExecutionException e) {
            syncing = null;
            throw failures.explain(Failures.problemIn(e));
        }
        return lease.poll() ? read(0) : Page.EMPTY;
    }

    private void follow(Message.Assigned assigned) {
        Set<Integer> owned = new TreeSet<>(assigned.shards());
        Set<Integer> gained = new TreeSet<>(assigned.starts().keySet());
        // A shard that is both was away in between, as after a lease that ended.
        Set<Integer> lost = new TreeSet<>(shards);
        lost.removeIf(shard -> owned.contains(shard) && !gained.contains(shard));
        lost.forEach(reader::drop);
        assigned.starts().forEach(reader::take);
        generation = assigned.generation();
        announce(lost, gained, owned);
    }

    private void announce(Set<Integer> lost, Set<Integer> gained, Set<Integer> owned) {
        shards = Collections.unmodifiableSet(owned);
        if (!lost.isEmpty()) {
            listener.lost(lost);
        }
        if (!gained.isEmpty()) {
            listener.gained(gained);
        }
    }

    private GroupCall.Commit positions() {
        Map<Integer, Long> offsets = new HashMap<>();
        shards.forEach(shard -> offsets.put(shard, reader.position(shard)));
        return new GroupCall.Commit(who, generation, offsets);
    }

    private GroupCall.Commit commitOf(Page page) {
        GroupCall.Commit commit = page.commit();
        if (commit == null || !commit.who().equals(who)) {
            throw OrdoException.invalid(
                    "this page comes from another reader; commit it with the consumer that polled it");
        }
        return commit;
    }
}
