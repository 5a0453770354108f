package dev.ordo.raft;

import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import dev.ordo.storage.log.Excerpt;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Both ends of "send me the records from this offset on", with the limits that all copies to this broker share. */
final class RangeCopies {
    private static final Logger LOG = LoggerFactory.getLogger(RangeCopies.class);
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final long THROTTLED_BYTES_PER_SECOND = 128 << 20;

    private final PeerNetwork network;
    private final OpenGroups groups;
    private final RaftHost.Events events;
    private final Semaphore fetches = new Semaphore(4, true);
    /** When the throttle has paid for everything fetched so far. */
    private final AtomicLong paidUntilNanos = new AtomicLong(System.nanoTime());

    RangeCopies(PeerNetwork network, OpenGroups groups, RaftHost.Events events) {
        this.network = network;
        this.groups = groups;
        this.events = events;
    }

    /** Blocks until it has at least one excerpt of the range, or throws. */
    List<Excerpt> fetch(ReplicaId source, long from, long to, boolean throttled) {
        ByteBuffer reply;
        fetches.acquireUninterruptibly();
        try {
            Payload request =
                    out -> out.writeInt(source.number()).writeLong(from).writeLong(to);
            reply = network.ask(source.broker(), Service.COPY, request, TIMEOUT_MILLIS)
                    .join();
        } finally {
            fetches.release();
        }
        if (throttled) {
            pause(reply.remaining());
        }
        List<Excerpt> excerpts = decode(reply);
        if (excerpts.isEmpty() || excerpts.get(0).firstOffset() != from) {
            throw new IllegalStateException("it cannot supply offset " + from);
        }
        events.copied(excerpts.get(excerpts.size() - 1).nextOffset() - from);
        return excerpts;
    }

    void serve(ByteBuf request, Consumer<Payload> reply) {
        RaftGroup<?> group = groups.withNumber(request.readInt());
        long from = request.readLong();
        long to = request.readLong();
        Workers.POOL.execute(() -> {
            try {
                List<Excerpt> excerpts = group == null ? List.of() : group.log().read(from, CHUNK_BYTES);
                reply.accept(encode(
                        excerpts.stream().filter(e -> e.firstOffset() < to).toList()));
            } catch (RuntimeException e) {
                LOG.warn("Cannot copy offset {} to a peer: {}", from, e.getMessage());
                reply.accept(encode(List.of()));
            }
        });
    }

    private void pause(int bytes) {
        long now = System.nanoTime();
        long cost = TimeUnit.SECONDS.toNanos(bytes) / THROTTLED_BYTES_PER_SECOND;
        LockSupport.parkNanos(paidUntilNanos.updateAndGet(paid -> (paid - now > 0 ? paid : now) + cost) - cost - now);
    }

    private static Payload encode(List<Excerpt> excerpts) {
        int checksum = checksum(excerpts);
        return out -> {
            out.writeInt(checksum);
            for (Excerpt excerpt : excerpts) {
                out.writeLong(excerpt.firstOffset())
                        .writeInt(excerpt.count())
                        .writeLong(excerpt.timestamp())
                        .writeInt(excerpt.payload().remaining())
                        .writeBytes(excerpt.payload().duplicate());
            }
        };
    }

    private static List<Excerpt> decode(ByteBuffer in) {
        int checksum = in.getInt();
        List<Excerpt> excerpts = new ArrayList<>();
        while (in.hasRemaining()) {
            long firstOffset = in.getLong();
            int count = in.getInt();
            long timestamp = in.getLong();
            int length = in.getInt();
            excerpts.add(new Excerpt(firstOffset, count, timestamp, in.slice(in.position(), length)));
            in.position(in.position() + length);
        }
        if (checksum(excerpts) != checksum) {
            throw new IllegalStateException("the records were damaged on the way");
        }
        return excerpts;
    }

    private static int checksum(List<Excerpt> excerpts) {
        CRC32C crc = new CRC32C();
        ByteBuffer header = ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES);
        for (Excerpt excerpt : excerpts) {
            header.clear()
                    .putLong(excerpt.firstOffset())
                    .putInt(excerpt.count())
                    .putLong(excerpt.timestamp());
            crc.update(header.flip());
            crc.update(excerpt.payload().duplicate());
        }
        return (int) crc.getValue();
    }
}
