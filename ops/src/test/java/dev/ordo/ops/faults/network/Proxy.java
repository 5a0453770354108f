package dev.ordo.ops.faults.network;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/** Relays the connections to one address, as far as the {@link Network} lets it. */
final class Proxy {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    /** How long requests still reach the broker, and are acted on, after the first reply was lost. */
    private static final int DEAF_MILLIS = 50;

    private final Network network;
    private final Supplier<Optional<Network.Destination>> destination;
    private final boolean forPeers;
    private final ServerSocket server = new ServerSocket(0, 200, LOOPBACK);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    Proxy(Network network, Supplier<Optional<Network.Destination>> destination, boolean forPeers) throws IOException {
        this.network = network;
        this.destination = destination;
        this.forPeers = forPeers;
        threads.execute(this::accept);
    }

    int port() {
        return server.getLocalPort();
    }

    void close() {
        close(server);
        threads.shutdownNow();
        sockets.forEach(Proxy::close);
    }

    private void accept() {
        try {
            while (true) {
                Socket dialler = server.accept();
                sockets.add(dialler);
                threads.execute(() -> relay(dialler));
            }
        } catch (IOException | RejectedExecutionException closed) {
            // The run is over.
        }
    }

    private void relay(Socket dialler) {
        try (dialler) {
            Buffer greeting = forPeers ? readFrame(dialler) : Buffer.buffer();
            int source = forPeers ? sourceOf(greeting) : Flow.CLIENT;
            Network.Destination to = destination.get().orElseThrow(() -> new IOException("its broker has left"));
            Flow requests = new Flow(source, to.broker(), false);
            network.awaitOpen(requests);
            try (Socket listener = new Socket(LOOPBACK, to.port())) {
                dialler.setTcpNoDelay(true);
                listener.setTcpNoDelay(true);
                listener.getOutputStream().write(greeting.getBytes());
                threads.execute(() -> pump(listener, dialler, new Flow(to.broker(), source, true)));
                pump(dialler, listener, requests);
            }
        } catch (IOException | InterruptedException | RejectedExecutionException gone) {
            // The broker is down, the dialler gave up or the run is over. Closing says so to whoever is left.
        } finally {
            sockets.remove(dialler);
        }
    }

    private static Buffer readFrame(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] frame = new byte[in.readInt()];
        in.readFully(frame);
        return Buffer.buffer().appendInt(frame.length).appendBytes(frame);
    }

    /** A greeting is a length, an id and JSON. */
    private static int sourceOf(Buffer greeting) {
        return new JsonObject(greeting.slice(2 * Integer.BYTES, greeting.length())).getInteger("broker");
    }

    private void pump(Socket from, Socket to, Flow flow) {
        byte[] bytes = new byte[64 << 10];
        try (to) {
            for (int count = read(from, bytes); ; count = read(from, bytes)) {
                network.awaitOpen(flow);
                if (count < 0) {
                    return;
                }
                if (network.loses(flow)) {
                    Thread.sleep(DEAF_MILLIS);
                    return;
                }
                to.getOutputStream().write(bytes, 0, count);
            }
        } catch (IOException | InterruptedException gone) {
            // Closing one socket ends the pump of the other direction too.
        }
    }

    /** A reset counts as the end, so that it too waits behind a partition. */
    private static int read(Socket from, byte[] bytes) {
        try {
            return from.getInputStream().read(bytes);
        } catch (IOException reset) {
            return -1;
        }
    }

    private static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
