package dev.ordo.raft;

import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.OffsetRange;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.Staging;
import dev.ordo.storage.log.TrimmedException;
import io.netty.buffer.ByteBuf;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Both ends of "send me the records from this offset on", with the limits that all copies to this broker share. */
final class RangeCopies {
    /**
     * What the replicas that were asked have of the start of a range.
     *
     * @param excerpts one replica's, from the one that holds that start; none if nobody supplied it
     * @param end where they end, or else the first offset that a replica which answered might supply
     * @param damaged how many said that their copy is damaged
     * @param unanswered how many were out of reach, closed or behind, and so may supply it later
     * @param trimmed whether one said that its log starts later, at {@code end}. That can be past the range
     */
    record Supply(List<Excerpt> excerpts, long end, int damaged, int unanswered, boolean trimmed) {
        int bytes() {
            return excerpts.stream()
                    .mapToInt(excerpt -> excerpt.payload().remaining())
                    .sum();
        }
    }

    /** Whoever a copy is for. */
    interface Recipient {
        Throttle throttle();

        boolean isCancelled();

        default void reached(long offset) {}
    }

    // The first byte of a request to the copy service.
    static final byte RANGE_REQUEST = 0;
    static final byte CHECKPOINT_REQUEST = 1;
    static final byte STANDING_REQUEST = 2;

    /** After the start offset, a reply has the end of the damage that keeps the replica from supplying the range, or this. */
    private static final long NO_DAMAGE = 0;

    private static final long FORCE_EVERY_BYTES = 32 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(RangeCopies.class);
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final long FIRST_BYTES_PER_SECOND = 128 << 20;

    final Throttle moving = new Throttle(FIRST_BYTES_PER_SECOND);
    final Throttle mending = new Throttle(FIRST_BYTES_PER_SECOND);

    private final PeerNetwork network;
    private final OpenGroups groups;
    private final RaftHost.Events events;
    private final BooleanSupplier lowOnDisk;
    private final Semaphore fetches = new Semaphore(4, true);
    /** Bounds the memory of those that read ahead. */
    private final Semaphore readers = new Semaphore(2);

    RangeCopies(PeerNetwork network, OpenGroups groups, RaftHost.Events events, BooleanSupplier lowOnDisk) {
        this.lowOnDisk = lowOnDisk;
        this.network = network;
        this.groups = groups;
        this.events = events;
    }

    /** Stages the records that a log lacks of an offered checkpoint, and says whether it got to the end. Blocks. */
    boolean stage(Checkpoint.Offer offer, ReplicaId self, ShardLog log, Recipient recipient) {
        List<ReplicaId> sources = offer.sourcesFor(self);
        long end = offer.checkpoint().nextOffset();
        LongFunction<Supply> pieces = offset -> fetch(sources, new OffsetRange(offset, end));
        if (!recipient.throttle().isLifted() || !readers.tryAcquire()) {
            return stage(offer, log, recipient, pieces);
        }
        try (ReadAhead ahead = new ReadAhead(pieces, end)) {
            return stage(offer, log, recipient, ahead::next);
        } finally {
            readers.release();
        }
    }

    private boolean stage(Checkpoint.Offer offer, ShardLog log, Recipient recipient, LongFunction<Supply> pieces) {
        long end = offer.checkpoint().nextOffset();
        Staging staging = log.staging();
        follow(log, offer.startOffset());
        long next = staging.trim(offer.startOffset());
        long unforced = 0;
        // A copy can be larger than the disk, and must leave the margin that everything else here lives on.
        while (next < end && !recipient.isCancelled() && !lowOnDisk.getAsBoolean()) {
            recipient.reached(next);
            Supply supply = pieces.apply(next);
            recipient.throttle().charge(supply.bytes(), recipient::isCancelled);
            if (supply.trimmed()) {
                follow(log, supply.end());
                next = staging.trim(supply.end());
                continue;
            }
            if (supply.excerpts().isEmpty()) {
                if (supply.damaged() == 0) {
                    break;
                }
                // Waiting for a good copy could keep this replica, and its vote for new records, away for ever.
                staging.skip(new OffsetRange(next, supply.end()));
            }
            unforced += supply.bytes();
            supply.excerpts().forEach(staging::append);
            next = supply.end();
            if (unforced >= FORCE_EVERY_BYTES) {
                staging.force();
                unforced = 0;
            }
        }
        staging.force();
        return next >= end && !recipient.isCancelled();
    }

    /**
     * Trims a log as far as a peer's. A peer trims only by a committed entry, so this runs ahead of nothing but this
     * replica's own applying, and that catches up before it can lead.
     */
    static void follow(ShardLog log, long peerStartOffset) {
        log.trim(Math.min(peerStartOffset, log.nextOffset()));
    }

    /** Where a replica's log starts, or 0 if it does not say. */
    CompletableFuture<Long> startOffsetOf(ReplicaId source) {
        return ask(source, 0, 0).thenApply(RangeCopies::startOffsetIn);
    }

    /** Asks one replica after another for the start of a range, until one supplies it. Blocks. */
    Supply fetch(List<ReplicaId> sources, OffsetRange range) {
        long end = range.end();
        int damaged = 0;
        for (ReplicaId source : sources) {
            ByteBuffer reply = askInTurn(source, range);
            long startOffset = startOffsetIn(reply);
            if (startOffset > range.start()) {
                return new Supply(List.of(), startOffset, damaged, 0, true);
            }
            long endOfDamage = reply.hasRemaining() ? reply.getLong() : NO_DAMAGE;
            List<Excerpt> excerpts = reply.hasRemaining() ? decode(reply) : List.of();
            if (!excerpts.isEmpty() && holds(excerpts.get(0), range.start())) {
                long next = excerpts.get(excerpts.size() - 1).nextOffset();
                events.copied(next - range.start());
                return new Supply(excerpts, next, damaged, 0, false);
            }
            if (endOfDamage > range.start()) {
                end = Math.min(end, endOfDamage);
                damaged++;
            }
        }
        return new Supply(List.of(), end, damaged, sources.size() - damaged, false);
    }

    /** Only at the start of a trimmed log is the offset not the excerpt's first. */
    private static boolean holds(Excerpt excerpt, long offset) {
        return excerpt.firstOffset() <= offset && offset < excerpt.nextOffset();
    }

    private ByteBuffer askInTurn(ReplicaId source, OffsetRange range) {
        fetches.acquireUninterruptibly();
        try {
            return ask(source, range.start(), range.end()).join();
        } finally {
            fetches.release();
        }
    }

    /** The reply; empty if there was none. */
    private CompletableFuture<ByteBuffer> ask(ReplicaId source, long from, long to) {
        Payload request = out -> out.writeByte(RANGE_REQUEST)
                .writeInt(source.number())
                .writeLong(from)
                .writeLong(to);
        return network.ask(source.broker(), Service.COPY, request, TIMEOUT_MILLIS)
                .exceptionally(unanswered -> ByteBuffer.allocate(0));
    }

    void serve(ByteBuf request, Consumer<Payload> reply) {
        RaftGroup<?> group = groups.withNumber(request.readInt());
        long from = request.readLong();
        long to = request.readLong();
        if (group == null || from >= to) {
            reply.accept(noRecords(group == null ? 0 : group.log().startOffset(), NO_DAMAGE));
        } else {
            Workers.POOL.execute(() -> reply.accept(read(group.log(), from, to)));
        }
    }

    /** Meeting damage also starts this replica's own repair. */
    private static Payload read(ShardLog log, long from, long to) {
        try {
            return encode(
                    log.startOffset(),
                    log.read(from, CHUNK_BYTES).stream()
                            .filter(excerpt -> excerpt.firstOffset() < to)
                            .toList());
        } catch (TrimmedException e) {
            return noRecords(e.startOffset(), NO_DAMAGE);
        } catch (DamagedRangeException e) {
            // Otherwise it was repaired just now, or a second look found nothing wrong.
            boolean lasting = log.damage().contains(e.range());
            return noRecords(log.startOffset(), lasting ? e.range().end() : NO_DAMAGE);
        } catch (RuntimeException e) {
            LOG.warn("Cannot copy offset {} to a peer: {}", from, e.getMessage());
            return noRecords(log.startOffset(), NO_DAMAGE);
        }
    }

    private static Payload noRecords(long startOffset, long endOfDamage) {
        return out -> out.writeLong(startOffset).writeLong(~startOffset).writeLong(endOfDamage);
    }

    /** It comes twice, once inverted: records are dropped on its word, so damage on the way must not go unseen. */
    private static long startOffsetIn(ByteBuffer reply) {
        if (!reply.hasRemaining()) {
            return 0;
        }
        long startOffset = reply.getLong();
        return reply.getLong() == ~startOffset ? startOffset : 0;
    }

    private static Payload encode(long startOffset, List<Excerpt> excerpts) {
        int checksum = checksum(excerpts);
        return out -> {
            noRecords(startOffset, NO_DAMAGE).writeTo(out);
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
