package dev.ordo.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.raft.peer.Address;
import dev.ordo.raft.peer.Formation;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.PeerPort;
import dev.ordo.raft.peer.Service;
import dev.ordo.storage.DataDirectory;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.ShardLog;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.dns.AddressResolverOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** One broker's Raft layer, on a real directory and a real port, with a journal small enough to wrap at once. */
public final class TestHost implements RaftHost.Events, AutoCloseable {
    private static final byte TRIM = -1;

    public final int id;
    public final DataDirectory directory;
    public final Formation formation;
    public final PeerNetwork network;
    final RaftHost raft;
    final AtomicLong copiedRecords = new AtomicLong();
    final List<Throwable> failures = new CopyOnWriteArrayList<>();
    final List<DamagedPart> found = new CopyOnWriteArrayList<>();
    final List<DamagedPart> repaired = new CopyOnWriteArrayList<>();
    volatile Runnable whileCopying = () -> {};
    volatile Runnable whileRestoring = () -> {};
    private final Vertx vertx;

    public TestHost(Path data, int id, Address address, List<Address> peers) {
        this(data, id, new PeerPort(address, null, "test", null), peers, PeerNetwork.resolverOptions());
    }

    public TestHost(Path data, int id, PeerPort port, List<Address> peers, AddressResolverOptions resolver) {
        this.id = id;
        directory = DataDirectory.open(data);
        try {
            formation = new Formation(directory, id, peers);
        } catch (RuntimeException e) {
            directory.close();
            throw e;
        }
        vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setAddressResolverOptions(resolver));
        network = new PeerNetwork(vertx, formation);
        raft = new RaftHost(id, vertx, directory, network, 4 << 20, 256 << 10, this);
        network.serve(Service.FORWARD, (body, reply) -> {
            int number = body.readInt();
            reply.accept(out -> out.writeInt(number));
        });
        network.start(port, 1).join();
    }

    /** Below the range from which the system picks ports for outgoing connections, which could take one meanwhile. */
    public static List<Address> freeAddresses(int count) {
        List<Address> addresses = new ArrayList<>();
        while (addresses.size() < count) {
            Address address =
                    new Address("127.0.0.1", ThreadLocalRandom.current().nextInt(20_000, 30_000));
            try (ServerSocket probe = new ServerSocket(address.port(), 1, InetAddress.getLoopbackAddress())) {
                if (!addresses.contains(address)) {
                    addresses.add(address);
                }
            } catch (BindException taken) {
                // Try another.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return addresses;
    }

    /** Opens a group whose entries are lines of text. A proposer learns how many there are with its own. */
    RaftGroup<Long> open(GroupSpec spec) {
        return raft.open(spec, Lines::new);
    }

    /** The entry that drops the lines before one. */
    static ByteBuffer trim(long before) {
        return ByteBuffer.allocate(1 + Long.BYTES).put(TRIM).putLong(before).flip();
    }

    static List<String> lines(RaftGroup<?> group) {
        List<String> lines = new ArrayList<>();
        long start = group.log().startOffset();
        while (start + lines.size() < group.log().nextOffset()) {
            for (Excerpt excerpt : group.log().read(start + lines.size(), 1 << 20)) {
                lines.add(UTF_8.decode(excerpt.payload().duplicate()).toString());
            }
        }
        return lines;
    }

    @Override
    public void failed(Throwable cause) {
        failures.add(cause);
    }

    @Override
    public void journalWritten(int bytes, long nanos) {}

    @Override
    public void copied(long records) {
        copiedRecords.addAndGet(records);
        whileCopying.run();
    }

    @Override
    public void becameLeader() {}

    @Override
    public void truncated() {}

    @Override
    public void damageFound(DamagedPart part) {
        found.add(part);
    }

    @Override
    public void repaired(DamagedPart part) {
        repaired.add(part);
    }

    /** The links go first, so that to its peers this looks like a crash and not like a hand-over. */
    @Override
    public void close() {
        network.close();
        raft.close();
        vertx.close().await();
        directory.close();
    }

    private final class Lines implements StateMachine<Long> {
        private final ShardLog log;
        private long count;

        Lines(ShardLog log) {
            this.log = log;
        }

        @Override
        public Long apply(ByteBuffer entry) {
            if (entry.get(0) == TRIM) {
                log.trim(entry.getLong(1));
                return count;
            }
            log.append(0, 1, entry);
            return ++count;
        }

        @Override
        public byte[] save() {
            return ByteBuffer.allocate(Long.BYTES).putLong(count).array();
        }

        @Override
        public void restore(byte[] state) {
            whileRestoring.run();
            count = ByteBuffer.wrap(state).getLong();
        }
    }
}
