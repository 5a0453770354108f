package dev.ordo.ops.faults.network;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The proxies of one cluster, and what is wrong with the paths through them. Thread-safe. */
public final class Network implements AutoCloseable {
    /** A port of a broker. */
    public record Destination(int broker, int port) {}

    /** Rare enough that connections get past their greetings and carry work before they are hit. */
    private static final int READS_PER_LOSS = 8;

    private final List<Proxy> proxies = new ArrayList<>();
    private final SplittableRandom random;
    private Predicate<Flow> blocked = flow -> false;
    private Predicate<Flow> lossy = flow -> false;

    public Network(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Opens a port for clients, and returns it. It asks where to lead each connection, and hangs up if that is nowhere. */
    public int proxyClients(Supplier<Optional<Destination>> destination) throws IOException {
        return add(new Proxy(this, destination, false));
    }

    /** The same for brokers, which it tells apart by their greetings. */
    public int proxyPeers(Supplier<Optional<Destination>> destination) throws IOException {
        return add(new Proxy(this, destination, true));
    }

    private synchronized int add(Proxy proxy) {
        proxies.add(proxy);
        return proxy.port();
    }

    /** Holds up bytes and closes alike, with no sign to either end. As with TCP, they arrive late once it has healed. */
    public synchronized void block(Predicate<Flow> flows) {
        blocked = blocked.or(flows);
    }

    /** Now and then, throws away what comes along one of these flows and breaks its connection. */
    public synchronized void lose(Predicate<Flow> flows) {
        lossy = lossy.or(flows);
    }

    public synchronized void heal() {
        blocked = flow -> false;
        lossy = flow -> false;
        notifyAll();
    }

    synchronized void awaitOpen(Flow flow) throws InterruptedException {
        while (blocked.test(flow)) {
            wait();
        }
    }

    synchronized boolean loses(Flow flow) {
        return lossy.test(flow) && random.nextInt(READS_PER_LOSS) == 0;
    }

    @Override
    public synchronized void close() {
        heal();
        proxies.forEach(Proxy::close);
    }
}
