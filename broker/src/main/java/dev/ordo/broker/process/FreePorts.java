package dev.ordo.broker.process;

import dev.ordo.broker.StartupException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Finds loopback ports for a cluster whose members must know each other's addresses before they start. */
public final class FreePorts {
    public static final String HOST = "127.0.0.1";

    /** How far above its port for clients a local broker listens for peers. */
    public static final int PEER_PORT_DISTANCE = 100;

    // Below the range of outgoing connections, one of which could otherwise take a port while its broker is down.
    private static final int LOWEST = 10_000;
    private static final int HIGHEST = 32_000;
    private static final int ATTEMPTS = 100;

    private FreePorts() {}

    /** The first of {@code count} consecutive ports, which are free as are their peer ports. */
    public static int first(int count) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            int first = ThreadLocalRandom.current().nextInt(LOWEST, HIGHEST);
            if (IntStream.range(first, first + count)
                    .allMatch(port -> isFree(port) && isFree(port + PEER_PORT_DISTANCE))) {
                return first;
            }
        }
        throw new StartupException("found no free ports on 127.0.0.1 between %d and %d".formatted(LOWEST, HIGHEST));
    }

    @SuppressWarnings("AddressSelection") // The host is an address, not a name.
    public static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(HOST, port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
