package dev.ordo.client;

import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.TopicDescription;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A topic, or one shard of it. It is thread-safe, and stays bound to the topic that it was opened on: if that is deleted
 * and its name is used again, calls fail with {@link TopicRecreated}.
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
                IntStream.range(0, description.shards())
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

    public String name() {
        return description.name();
    }

    public Ordering ordering() {
        return description.ordering();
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

    /** One shard as a log of its own. What is written through it goes there, whatever its key. */
    public Topic shard(int shard) {
        if (shard < 0 || shard >= shards()) {
            throw OrdoException.of(Problem.of(
                    ErrorCode.SHARD_NOT_FOUND,
                    "topic '%s' has no shard %d; its shards are 0 to %d".formatted(name(), shard, shards() - 1)));
        }
        return new Topic(session, description, List.of(new LogId(description.id(), shard)), true);
    }

    public Producer producer() {
        Producer producer = new Producer(session, streams(), logs, failures());
        session.opened(producer);
        return producer;
    }

    /**
     * Writes the events and waits until they are durable. Those for one log are contiguous there, and all or nothing.
     * Events without a key stay together.
     *
     * @return a receipt for each event, in order
     * @throws PartlyWritten if only some shards took their events
     */
    public List<Receipt> append(List<Event> events) {
        return new AtomicAppend(logs, events, failures()).write(session, streams());
    }

    /** Starts a reader. Its position is fixed by the time that this returns. */
    public Reader read(From from) {
        if (from.needsOneLog()) {
            requireOneLog("an offset");
        }
        return new Reader(streams(), logs, from, session.options(), failures());
    }

    /** The log's bounds, covering every append that was acknowledged before this call. */
    public Tail tail() {
        requireOneLog("a tail");
        Message.Bounds bounds = failures().await(streams().ask(new Message.Tail(logs.get(0)), Message.Bounds.class));
        return new Tail(bounds.startOffset(), bounds.nextOffset());
    }

    private Streams streams() {
        Streams streams = session.streams();
        if (!leadersShared) {
            streams.execute(() -> streams.learnLeaders(description));
            leadersShared = true;
        }
        return streams;
    }

    private Failures failures() {
        return new Failures(session, description);
    }

    private void requireOneLog(String what) {
        if (!oneLog) {
            throw OrdoException.invalid(
                    "%s belongs to one shard, and topic '%s' is sharded; choose a shard from 0 to %d"
                            .formatted(what, name(), shards() - 1));
        }
    }
}
