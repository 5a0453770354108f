package dev.ordo.client;

import dev.ordo.client.transport.Deadline;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.GroupCall;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Outcome;
import dev.ordo.protocol.Partitioner;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicPatch;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A topic, or one shard of it. It is thread-safe, and stays bound to the topic that it was opened on: if that is deleted
 * and its name is used again, calls fail with {@link TopicRecreated}.
 *
 * <p>Offsets, epochs, tails and trims belong to one <i>log</i>: a global topic, or one {@linkplain #shard shard} of a
 * sharded topic. On a whole sharded topic they are an {@link InvalidRequest}.
 */
public final class Topic {
    private final Session session;
    private final TopicDescription description;
    private final List<LogId> logs;
    private final boolean oneLog;
    private volatile boolean leadersShared;

    Topic(Session session, TopicDescription description) {
        this(
                session,
                description,
                IntStream.range(0, description.logs())
                        .mapToObj(shard -> new LogId(description.id(), shard))
                        .toList(),
                description.ordering() == Ordering.GLOBAL);
    }

    private Topic(Session session, TopicDescription description, List<LogId> logs, boolean oneLog) {
        this.session = session;
        this.description = description;
        this.logs = logs;
        this.oneLog = oneLog;
    }

    /** The name by which it was opened. */
    public String name() {
        return description.name();
    }

    /** Tells this topic from any other that has had, or will have, its name. */
    public UUID id() {
        return description.id();
    }

    /** Whether the whole topic has one order, or each shard its own. */
    public Ordering ordering() {
        return description.ordering();
    }

    /** How many logs the whole topic has: one if it is global, or else one for each shard. */
    public int logs() {
        return description.logs();
    }

    /** How many shards the whole topic has. */
    public int shards() {
        return description.shards();
    }

    /** Asks for the topic's settings and placement as they are now. */
    public TopicDescription describe() {
        TopicDescription now = OrdoException.typed(
                () -> session.admin().describe(name(), session.options().deadline()));
        if (!now.id().equals(description.id())) {
            throw OrdoException.of(Failures.recreated(description));
        }
        return now;
    }

    /**
     * Changes settings of the whole topic while it is in use. Those that are named in neither argument stay.
     *
     * <pre>{@code
     * orders.alter(TopicSpec.defaults().withMaxAge(Duration.ofDays(7)), Setting.MAX_BYTES);
     * }</pre>
     *
     * @param changes new values for retention, batching or the idempotency window
     * @param backToDefault settings that get their default again
     * @return the topic as it is afterwards
     */
    public TopicDescription alter(TopicSpec changes, Setting... backToDefault) {
        // The request names no id, and a stale handle must not give a newer topic its retention.
        describe();
        return OrdoException.typed(() -> {
            TopicPatch patch = TopicPatch.of(changes.settings());
            for (Setting setting : backToDefault) {
                patch = patch.reset(setting.field);
            }
            return session.admin().alter(name(), patch);
        });
    }

    /** One shard as a log of its own. What is written through it goes there, whatever its key. All of a global topic is log 0. */
    public Topic shard(int shard) {
        if (shard < 0 || shard >= logs()) {
            String detail = ordering() == Ordering.GLOBAL
                    ? "topic '%s' is global, so it is one log; leave shard %d out".formatted(name(), shard)
                    : "topic '%s' has no shard %d; its shards are 0 to %d".formatted(name(), shard, shards() - 1);
            throw OrdoException.of(Problem.of(ErrorCode.SHARD_NOT_FOUND, detail));
        }
        return new Topic(session, description, List.of(new LogId(description.id(), shard)), true);
    }

    /** Starts a producer with no epoch and no compression. Close it, which flushes it. */
    public Producer producer() {
        return producer(ProducerOptions.defaults());
    }

    /** Starts a producer. Close it, which flushes it. */
    public Producer producer(ProducerOptions options) {
        if (options.epoch() != null) {
            requireOneShard("an epoch");
        }
        Producer producer = new Producer(session, streams(), destinations(null), options, failures());
        session.opened(producer);
        return producer;
    }

    /**
     * Writes the events and waits until they are durable. Those for one log are contiguous there, and all or nothing.
     * Events without a key stay together.
     *
     * @throws PartlyWritten if only some shards took their events
     * @throws OutcomeUnknown if they may have been written, and no answer came by the deadline
     * @throws Fenced if the log has a fence
     */
    public Receipts append(List<Event> events) {
        return append(events, AppendOptions.defaults());
    }

    /**
     * Does what {@link #append(List)} does, if the condition holds. The client's retries never fail on the records that
     * an earlier attempt wrote.
     *
     * @throws ConditionFailed if the log ends elsewhere
     * @throws Fenced if another epoch is in force
     */
    public Receipts append(List<Event> events, Condition condition) {
        return append(events, AppendOptions.defaults().withCondition(condition));
    }

    /**
     * Does what {@link #append(List)} does, with a condition, an idempotency key or compression.
     *
     * @throws KeyReused if an earlier append had the key, and other records
     */
    public Receipts append(List<Event> events, AppendOptions options) {
        Condition condition = options.condition();
        if (condition.nextOffset != null || condition.epoch != null) {
            requireOneShard("a condition on the offset or the epoch");
            if (events.isEmpty()) {
                throw OrdoException.refused(
                        "an append with a condition needs an event; to check a log, ask for its tail");
            }
        }
        requireSameTopic(condition);
        return new AtomicAppend(destinations(options.idempotencyKey()), events, options, failures())
                .write(session, streams());
    }

    /** Starts a reader. Its position is fixed by the time that this returns. */
    public Reader read(From from) {
        if (from.needsOneLog()) {
            requireOneLog("an offset", null);
        }
        return new Reader(session, streams(), description, logs, from);
    }

    /** Joins a consumer group with {@link ConsumerOptions#defaults}. */
    public Consumer join(String group) {
        return join(group, ConsumerOptions.defaults());
    }

    /** Joins a consumer group, and creates it if need be. The group shares out all of the topic's shards. */
    public Consumer join(String group, ConsumerOptions options) {
        CoordinatorLink coordinator = coordinator();
        Reader reader = new Reader(session, coordinator.streams(), description, logs);
        Consumer consumer =
                OrdoException.typed(() -> new Consumer(session, coordinator, group, options, reader, failures()));
        session.opened(consumer);
        return consumer;
    }

    /** A consumer group, to look at, reset or delete. */
    public Group group(String name) {
        return new Group(coordinator(), name, failures());
    }

    /** The topic's consumer groups, by name, without their shards. */
    public List<GroupStatus> groups() {
        return failures()
                .await(coordinator().ask(new GroupCall.Inspect(null), Message.Groups.class))
                .groups();
    }

    /** The log's bounds and epoch, covering every write that was acknowledged before this call. */
    public Tail tail() {
        requireOneLog("a tail", null);
        return Tail.of(failures().await(streams().ask(new Message.Tail(logs.get(0)), Message.Bounds.class)));
    }

    /**
     * Takes the log over: from now on an append needs the new epoch, in its {@link Condition#epoch} or its producer's
     * {@link ProducerOptions#withEpoch}. Every other writer is {@link Fenced}. One call raises the epoch once, however
     * often the client has to retry.
     */
    public Fence fence() {
        return fence(Condition.none());
    }

    /**
     * Does what {@link #fence()} does, if the log has the condition's epoch. Of several who try, one wins.
     *
     * @throws Fenced if another epoch is in force
     */
    public Fence fence(Condition condition) {
        return moveFence(false, condition);
    }

    /** Lets appends with no epoch in again. */
    public Fence liftFence() {
        return liftFence(Condition.none());
    }

    /**
     * Does what {@link #liftFence()} does, if the log has the condition's epoch.
     *
     * @throws Fenced if another epoch is in force
     */
    public Fence liftFence(Condition condition) {
        return moveFence(true, condition);
    }

    /**
     * Drops the log's records before an offset, for good. The others keep their offsets, and the start never moves back.
     *
     * @return the log's bounds afterwards
     * @throws OffsetBeyondTail if the offset is past the end of the log
     */
    public Tail trim(long before) {
        requireOneLog("a trim", Outcome.NOT_WRITTEN);
        Message.Trim trim = new Message.Trim(logs.get(0), OrdoException.notNegative("an offset", before));
        return Tail.of(failures().awaitWrite(streams().change(trim, Message.Bounds.class)));
    }

    private Fence moveFence(boolean lift, Condition condition) {
        requireOneShard("a fence");
        if (condition.nextOffset != null) {
            throw OrdoException.refused("a fence cannot expect an offset; it answers with the one that it found");
        }
        requireSameTopic(condition);
        FenceWrite write = new FenceWrite(
                lift, condition.epoch, Deadline.after(session.options().deadline()));
        session.sharedQueue(streams(), logs.get(0), false).submit(write);
        Message.Epoch answer = failures().awaitWrite(write.result());
        return new Fence(answer.epoch(), answer.nextOffset());
    }

    /** One for each log. The writers of a global topic take its shards in turn, and each stays on its own. */
    private List<Destination> destinations(@Nullable String idempotencyKey) {
        if (logs() == shards()) {
            return logs.stream().map(log -> new Destination(log, log.shard())).toList();
        }
        int shard = idempotencyKey == null
                ? session.nextShard(id(), shards())
                : Partitioner.keyless(idempotencyKey, shards());
        return List.of(new Destination(new LogId(id(), shard), 0));
    }

    private Streams streams() {
        Streams streams = session.streams();
        if (!leadersShared) {
            streams.execute(() -> streams.learnLeaders(description));
            leadersShared = true;
        }
        return streams;
    }

    private CoordinatorLink coordinator() {
        if (logs.size() < logs()) {
            throw OrdoException.invalid(
                    "a group belongs to the whole of topic '%s', not to one shard".formatted(name()));
        }
        return new CoordinatorLink(streams(), description.id());
    }

    private Failures failures() {
        return new Failures(session, description);
    }

    /** Every write names this topic's id, so the log need not be asked. */
    private void requireSameTopic(Condition condition) {
        if (condition.topicId != null && !condition.topicId.equals(id())) {
            String detail = "topic '%s' has the id %s, not %s; it was deleted and created again"
                    .formatted(name(), id(), condition.topicId);
            throw OrdoException.of(Problem.of(ErrorCode.TOPIC_RECREATED, detail).withOutcome(Outcome.NOT_WRITTEN));
        }
    }

    private void requireOneShard(String what) {
        requireOneLog(what, Outcome.NOT_WRITTEN);
        if (logs() < shards()) {
            throw OrdoException.of(Problem.needsOneShard(name()));
        }
    }

    private void requireOneLog(String what, @Nullable Outcome outcome) {
        if (!oneLog) {
            String detail = "%s belongs to one shard, and topic '%s' is sharded; choose a shard from 0 to %d"
                    .formatted(what, name(), shards() - 1);
            throw outcome == null ? OrdoException.invalid(detail) : OrdoException.refused(detail);
        }
    }
}
