package dev.ordo.client;

import dev.ordo.client.transport.AdminClient;
import dev.ordo.client.transport.BrokerUrl;
import dev.ordo.client.transport.Streams;
import dev.ordo.protocol.LogId;
import dev.ordo.protocol.Partitioner;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicDescription;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the topics, producers and readers of one {@link Ordo} share. The event loop starts when it is first needed. */
final class Session {
    private record Lane(LogId log, boolean keyed) {}

    private final List<BrokerUrl> urls;
    private final ClientOptions options;
    private final AdminClient admin;
    private final Callbacks callbacks = new Callbacks();
    private final Set<Producer> producers = ConcurrentHashMap.newKeySet();
    private final Set<Consumer> consumers = ConcurrentHashMap.newKeySet();
    private final Set<ReadAhead> readers = ConcurrentHashMap.newKeySet();
    private final Map<Lane, WriteQueue> sharedQueues = new ConcurrentHashMap<>();
    private final Map<UUID, Integer> lastShards = new ConcurrentHashMap<>();
    private @Nullable Streams streams;
    private volatile boolean closed;

    Session(List<BrokerUrl> urls, ClientOptions options) {
        this.urls = urls;
        this.options = options;
        this.admin = new AdminClient(urls, options.deadline(), options.accessTo(urls));
    }

    ClientOptions options() {
        return options;
    }

    Callbacks callbacks() {
        return callbacks;
    }

    AdminClient admin() {
        requireOpen();
        return admin;
    }

    synchronized Streams streams() {
        requireOpen();
        if (streams == null) {
            streams = OrdoException.typed(() -> new Streams(urls, admin, options.deadline()));
        }
        return streams;
    }

    /**
     * The queue that all atomic appends and fences of a log share, so that each need not register as a producer of its
     * own. Appends with an idempotency key have another: they wait while the log has no room for keys, and nothing else
     * need wait behind them.
     */
    WriteQueue sharedQueue(Streams running, LogId log, boolean keyed) {
        return sharedQueues.compute(
                new Lane(log, keyed),
                (ignored, queue) -> queue == null || queue.hasFailed()
                        ? new WriteQueue(running, log, new Turns(running::later, System::nanoTime))
                        : queue);
    }

    /** The topic's shards in turn, from any one on. */
    int nextShard(UUID topicId, int shards) {
        return lastShards.merge(topicId, Partitioner.keyless(null, shards), (last, any) -> (last + 1) % shards);
    }

    /** Tells a topic that was replaced from one that is merely gone. It blocks, so it is not for the event loop. */
    boolean wasRecreated(TopicDescription topic) {
        try {
            Duration briefly = Collections.min(List.of(options.deadline(), Duration.ofSeconds(5)));
            return !admin.describe(topic.name(), briefly).id().equals(topic.id());
        } catch (ProblemException e) {
            return false;
        }
    }

    void opened(Producer producer) {
        producers.add(producer);
    }

    void opened(ReadAhead reader) {
        readers.add(reader);
        reader.closed().thenRun(() -> readers.remove(reader));
    }

    void opened(Consumer consumer) {
        consumers.add(consumer);
    }

    void closed(Consumer consumer) {
        consumers.remove(consumer);
    }

    void closed(Producer producer) {
        producers.remove(producer);
    }

    void close() {
        callbacks.requireOtherThread("close");
        closed = true;
        OrdoException failure = null;
        for (Producer producer : producers) {
            try {
                producer.close();
            } catch (OrdoException e) {
                if (failure == null) {
                    failure = e;
                } else {
                    failure.addSuppressed(e);
                }
            }
        }
        try {
            consumers.forEach(Consumer::close);
        } finally {
            readers.forEach(ReadAhead::close);
            stopStreams();
        }
        if (failure != null) {
            throw failure;
        }
    }

    private synchronized void stopStreams() {
        if (streams != null) {
            streams.close();
            streams = null;
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("this Ordo client is closed");
        }
    }
}
