package dev.ordo.ops.faults.cluster;

import static dev.ordo.broker.process.FreePorts.PEER_PORT_DISTANCE;

import dev.ordo.broker.process.FreePorts;
import dev.ordo.ops.faults.network.Network;
import dev.ordo.ops.faults.network.Network.Destination;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Gives out addresses. Those of the founders are the ones that clients are configured with. Once its broker has left such
 * an address, it leads to any other broker, as a load balancer would. Every other address that was left leads nowhere.
 */
final class Sites {
    private final Network network;
    private final Supplier<List<BrokerProcess>> brokers;
    /** The port of a broker that is down looks free. */
    private final Set<Integer> taken = new HashSet<>();

    private final List<Site> ofFounders = new ArrayList<>();

    Sites(Network network, Supplier<List<BrokerProcess>> brokers) {
        this.network = network;
        this.brokers = brokers;
    }

    Site forFounder(BrokerProcess broker) throws IOException {
        Site site = open(broker, this::anyBroker);
        ofFounders.add(site);
        return site;
    }

    Site another(BrokerProcess broker) throws IOException {
        return open(broker, Optional::empty);
    }

    List<String> urls() {
        return ofFounders.stream().map(Site::advertisedUrl).toList();
    }

    /** Its {@code --peers}, as an operator would keep them: today's brokers, and itself only as the founder that it was. */
    String peersOf(BrokerProcess broker) {
        return brokers.get().stream()
                .filter(peer -> !peer.equals(broker) || ofFounders.contains(broker.site()))
                .map(peer -> peer.site().peerAddress())
                .collect(Collectors.joining(","));
    }

    private Site open(BrokerProcess broker, Supplier<Optional<Destination>> onceLeft) throws IOException {
        int port = newPort();
        Supplier<Optional<Destination>> forClients =
                () -> broker.isAt(port) ? Optional.of(new Destination(broker.id(), port)) : onceLeft.get();
        Supplier<Optional<Destination>> forPeers = () -> broker.isAt(port)
                ? Optional.of(new Destination(broker.id(), port + PEER_PORT_DISTANCE))
                : Optional.empty();
        return new Site(port, network.proxyClients(forClients), network.proxyPeers(forPeers));
    }

    private Optional<Destination> anyBroker() {
        List<BrokerProcess> all = brokers.get();
        BrokerProcess any = all.get(ThreadLocalRandom.current().nextInt(all.size()));
        return Optional.of(new Destination(any.id(), any.site().port()));
    }

    private int newPort() {
        int port;
        do {
            port = FreePorts.first(1);
        } while (!taken.add(port) || !taken.add(port + PEER_PORT_DISTANCE));
        return port;
    }
}
