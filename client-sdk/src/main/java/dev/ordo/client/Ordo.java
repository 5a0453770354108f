package dev.ordo.client;

import dev.ordo.client.transport.BrokerUrl;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicDescription;
import java.util.List;

/**
 * A client of one cluster. It is thread-safe, and one is enough for a process: its producers and readers share a
 * connection to each broker.
 *
 * <pre>{@code
 * try (Ordo ordo = Ordo.connect("http://127.0.0.1:7400")) {
 *     Topic orders = ordo.createTopic("orders", TopicSpec.sharded(12));
 *     try (Producer producer = orders.producer()) {
 *         producer.send(Event.of("customer-7", "placed"));
 *     }
 *     try (Reader reader = orders.read(From.earliest())) {
 *         for (Entry entry : reader.untilTail()) {
 *             System.out.println(entry.valueAsString());
 *         }
 *     }
 * }
 * }</pre>
 */
public final class Ordo implements AutoCloseable {
    private final Session session;

    private Ordo(Session session) {
        this.session = session;
    }

    /**
     * Takes the URL of one broker, or of several with commas between; it finds the rest by itself. Nothing is sent until
     * the first call, which fails at once if no broker is there.
     */
    public static Ordo connect(String urls) {
        return connect(urls, ClientOptions.defaults());
    }

    /** Does what {@link #connect(String)} does, with a token, or other settings. */
    public static Ordo connect(String urls, ClientOptions options) {
        return new Ordo(new Session(OrdoException.typed(() -> BrokerUrl.parseAll(urls)), options));
    }

    /**
     * Returns once the topic takes appends. A topic that exists and matches the spec is returned as it is.
     *
     * @throws TopicExists if it does not match
     */
    public Topic createTopic(String name, TopicSpec spec) {
        return new Topic(session, OrdoException.typed(() -> session.admin().create(name, spec.settings())));
    }

    /** Opens a topic that exists, or throws {@link TopicNotFound}. */
    public Topic topic(String name) {
        return new Topic(
                session,
                OrdoException.typed(
                        () -> session.admin().describe(name, session.options().deadline())));
    }

    /** Describes every topic. */
    public List<TopicDescription> listTopics() {
        return OrdoException.typed(session.admin()::list);
    }

    /** Deletes the topic and all its records, for good. */
    public void deleteTopic(String name) {
        try {
            session.admin().delete(name);
        } catch (ProblemException e) {
            throw OrdoException.of(e.problem());
        }
    }

    /** The cluster as one of its brokers sees it. It answers without a quorum too. */
    public ClusterStatus clusterStatus() {
        return OrdoException.typed(session.admin()::status);
    }

    /** Drains, decommissions and rebalances brokers. */
    public Maintenance maintenance() {
        return new Maintenance(session);
    }

    /** Makes, lists and revokes tokens. */
    public Tokens tokens() {
        return new Tokens(session);
    }

    /** Closes the producers that are still open, which flushes them and may throw, and then its readers and connections. */
    @Override
    public void close() {
        session.close();
    }
}
