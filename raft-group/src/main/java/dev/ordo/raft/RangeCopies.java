package dev.ordo.raft;

import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.OffsetRange;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.Staging;
import io.netty.buffer.ByteBuf;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Both ends of "send me the records from this offset on", with the limits that all copies to this broker share. */
final class RangeCopies {
    /**
     * What the replicas that were asked have of the start of a range.
     *
     * @param excerpts one replica's, from that start on; none if nobody supplied it
     * @param end where they end, or else the first offset that a replica which answered might supply
     * @param damaged how many said that their copy is damaged
     * @param unanswered how many were out of reach, closed or behind, and so may supply it later
     */
    record Supply(List<Excerpt> excerpts, long end, int damaged, int unanswered) {}

    // The first byte of a request to the copy service.
    static final byte RANGE_REQUEST = 0;
    static final byte CHECKPOINT_REQUEST = 1;

    /** A reply starts with the end of the damage that keeps the replica from supplying the range, or with this. */
    private static final long NO_DAMAGE = 0;

    private static final long FORCE_EVERY_BYTES = 64 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(RangeCopies.class);
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final long THROTTLED_BYTES_PER_SECOND = 128 << 20;

    private final PeerNetwork network;
    private final OpenGroups groups;
    private final RaftHost.Events events;
    private final BooleanSupplier lowOnDisk;
    private final Semaphore fetches = new Semaphore(4, true);
    /** When the throttle has paid for everything fetched so far. */
    private final AtomicLong paidUntilNanos = new AtomicLong(System.nanoTime());

    RangeCopies(PeerNetwork network, OpenGroups groups, RaftHost.Events events, BooleanSupplier lowOnDisk) {
        this.lowOnDisk = lowOnDisk;
        this.network = network;
        this.groups = groups;
        this.events = events;
    }

    /** Stages the records that a log lacks of an offered checkpoint, and says whether it got to the end. Blocks. */
    boolean stage(
            Checkpoint.Offer offer, ReplicaId self, Staging staging, boolean throttled, BooleanSupplier cancelled) {
        List<ReplicaId> sources = offer.sourcesFor(self);
        long end = offer.checkpoint().nextOffset();
        long next = staging.nextOffset();
        long unforced = 0;
        // A copy can be larger than the disk, and must leave the margin that everything else here lives on.
        while (next < end && !cancelled.getAsBoolean() && !lowOnDisk.getAsBoolean()) {
            Supply supply = fetch(sources, new OffsetRange(next, end), throttled);
            if (supply.excerpts().isEmpty()) {
                if (supply.damaged() == 0) {
                    break;
                }
                // Waiting for a good copy could keep this replica, and its vote for new records, away for ever.
                staging.skip(new OffsetRange(next, supply.end()));
            }
            for (Excerpt excerpt : supply.excerpts()) {
                staging.append(excerpt);
                unforced += excerpt.payload().remaining();
            }
            next = supply.end();
            if (unforced >= FORCE_EVERY_BYTES) {
                staging.force();
                unforced = 0;
            }
        }
        staging.force();
        return next >= end && !cancelled.getAsBoolean();
    }

    /** Asks one replica after another for the start of a range, until one supplies it. Blocks. */
    Supply fetch(List<ReplicaId> sources, OffsetRange range, boolean throttled) {
        long end = range.end();
        int damaged = 0;
        for (ReplicaId source : sources) {
            ByteBuffer reply = ask(source, range);
            if (throttled) {
                pause(reply.remaining());
            }
            long endOfDamage = reply.hasRemaining() ? reply.getLong() : NO_DAMAGE;
            List<Excerpt> excerpts = reply.hasRemaining() ? decode(reply) : List.of();
            if (!excerpts.isEmpty() && excerpts.get(0).firstOffset() == range.start()) {
                long next = excerpts.get(excerpts.size() - 1).nextOffset();
                events.copied(next - range.start());
                return new Supply(excerpts, next, damaged, 0);
            }
            if (endOfDamage > range.start()) {
                end = Math.min(end, endOfDamage);
                damaged++;
            }
        }
        return new Supply(List.of(), end, damaged, sources.size() - damaged);
    }

    /** The reply; empty if there was none. */
    private ByteBuffer ask(ReplicaId source, OffsetRange range) {
        Payload request = out -> out.writeByte(RANGE_REQUEST)
                .writeInt(source.number())
                .writeLong(range.start())
                .writeLong(range.end());
        fetches.acquireUninterruptibly();
        try {
            return network.ask(source.broker(), Service.COPY, request, TIMEOUT_MILLIS)
                    .exceptionally(unanswered -> ByteBuffer.allocate(0))
                    .join();
        } finally {
            fetches.release();
        }
    }

    void serve(ByteBuf request, Consumer<Payload> reply) {
        RaftGroup<?> group = groups.withNumber(request.readInt());
        long from = request.readLong();
        long to = request.readLong();
        Workers.POOL.execute(() -> reply.accept(group == null ? encode(List.of()) : read(group.log(), from, to)));
    }

    /** Meeting damage also starts this replica's own repair. */
    private static Payload read(ShardLog log, long from, long to) {
        try {
            return encode(log.read(from, CHUNK_BYTES).stream()
                    .filter(excerpt -> excerpt.firstOffset() < to)
                    .toList());
        } catch (DamagedRangeException e) {
            // Otherwise it was repaired just now, or a second look found nothing wrong.
            boolean lasting = log.damage().contains(e.range());
            return out -> out.writeLong(lasting ? e.range().end() : NO_DAMAGE);
        } catch (RuntimeException e) {
            LOG.warn("Cannot copy offset {} to a peer: {}", from, e.getMessage());
            return encode(List.of());
        }
    }

    private void pause(int bytes) {
        long now = System.nanoTime();
        long cost = TimeUnit.SECONDS.toNanos(bytes) / THROTTLED_BYTES_PER_SECOND;
        LockSupport.parkNanos(paidUntilNanos.updateAndGet(paid -> (paid - now > 0 ? paid : now) + cost) - cost - now);
    }

    private static Payload encode(List<Excerpt> excerpts) {
        int checksum = checksum(excerpts);
        return out -> {
            out.writeLong(NO_DAMAGE).writeInt(checksum);
            for (Excerpt excerpt : excerpts) {
                out.writeLong(excerpt.firstOffset())
                        .writeInt(excerpt.count())
                        .writeLong(excerpt.timestamp())
                        .writeInt(excerpt.payload().remaining())
                        .writeBytes(excerpt.payload().duplicate());
            }
        };
    }

    /** None if they were damaged on the way. */
    private static List<Excerpt> decode(ByteBuffer in) {
        int checksum = in.getInt();
        List<Excerpt> excerpts = new ArrayList<>();
        try {
            while (in.hasRemaining()) {
                long firstOffset = in.getLong();
                int count = in.getInt();
                long timestamp = in.getLong();
                int length = in.getInt();
                excerpts.add(new Excerpt(firstOffset, count, timestamp, in.slice(in.position(), length)));
                in.position(in.position() + length);
            }
            if (checksum(excerpts) == checksum) {
                return excerpts;
            }
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
            LOG.debug("A copy is malformed", e);
        }
        LOG.warn("Records from a peer were damaged on the way, and will be asked for again");
        return List.of();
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
