package dev.ordo.ops.faults.cluster;

import static dev.ordo.broker.process.FreePorts.HOST;
import static dev.ordo.broker.process.FreePorts.PEER_PORT_DISTANCE;

import java.util.List;

/** The addresses of a broker, until it moves: where it listens, and the proxies that it advertises in their place. */
record Site(int port, int clientProxy, int peerProxy) {
    /** Not through a proxy. */
    String url() {
        return "http://" + HOST + ":" + port;
    }

    String advertisedUrl() {
        return "http://" + HOST + ":" + clientProxy;
    }

    String peerAddress() {
        return HOST + ":" + peerProxy;
    }

    List<String> settings() {
        return List.of(
                "--listen=" + HOST + ":" + port,
                "--advertise=" + advertisedUrl(),
                "--peer-listen=" + HOST + ":" + (port + PEER_PORT_DISTANCE),
                "--peer-advertise=" + peerAddress());
    }
}
