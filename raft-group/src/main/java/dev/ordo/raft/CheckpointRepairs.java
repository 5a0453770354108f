package dev.ordo.raft;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.log.Salvage;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.ShardLogOptions;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a peer's checkpoint for each replica that lost its own, before that replica has a Raft node. The journal keeps its
 * entries and vote, so the replica forgets nothing that it promised. Any checkpoint will do that the journal continues.
 */
final class CheckpointRepairs {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointRepairs.class);
    private static final int RETRY_MILLIS = 250;
    private static final int TIMEOUT_MILLIS = 30_000;

    private final PeerNetwork network;
    private final OpenGroups groups;
    private final RangeCopies copies;
    private final ShardLogOptions logOptions;
    private final RaftHost.Events events;
    private final Map<Integer, Repair> byReplica = new ConcurrentHashMap<>();

    /** Everyone is asked, since it may be the lost checkpoint that says who the members are. */
    private final Set<Integer> brokers = ConcurrentHashMap.newKeySet();

    CheckpointRepairs(
            PeerNetwork network,
            OpenGroups groups,
            RangeCopies copies,
            ShardLogOptions logOptions,
            RaftHost.Events events) {
        this.network = network;
        this.groups = groups;
        this.copies = copies;
        this.logOptions = logOptions;
        this.events = events;
        network.watch(brokers::add);
    }

    /** Whether the replica's checkpoint is fit to open. If not, its repair is under way on return. */
    boolean prepare(GroupSpec spec, Path folder, long firstIndex) {
        if (byReplica.containsKey(spec.self().number())) {
            return false;
        }
        CheckpointFile file = new CheckpointFile(folder);
        String problem;
        try {
            problem = Checkpoint.Stored.misfit(Checkpoint.Stored.load(file), firstIndex);
        } catch (DamagedDataException e) {
            problem = "damaged";
        }
        if (problem != null) {
            LOG.error(
                    "{} is {}. This replica stays closed, and its files as they are, until another replica supplies a"
                            + " checkpoint: start a broker that has one. If there is none, restore a backup, or stop this"
                            + " broker and save the records with ordo storage dump.",
                    file.path(),
                    problem);
            events.damageFound(DamagedPart.CHECKPOINT);
            Repair repair = new Repair(spec, folder, firstIndex - 1);
            byReplica.put(spec.self().number(), repair);
            repair.start();
        }
        return problem == null;
    }

    int underWay() {
        return byReplica.size();
    }

    /** Returns once these replicas' files are left alone. */
    void cancel(Set<Integer> replicaNumbers) {
        List<Repair> repairs = byReplica.values().stream()
                .filter(repair -> replicaNumbers.contains(repair.spec.self().number()))
                .toList();
        repairs.forEach(repair -> repair.cancelled = true);
        repairs.forEach(repair -> repair.ended.join());
    }

    void close() {
        cancel(byReplica.keySet());
    }

    /** Answers with an offer, or with nothing. */
    void serve(ByteBuf request, Consumer<Payload> reply) {
        long leastIndex = request.readLong();
        RaftGroup<?> group = groups.named(request.toString(US_ASCII));
        if (group == null) {
            reply.accept(Payload.of(new byte[0]));
            return;
        }
        Workers.POOL.execute(() -> {
            if (group.checkpoints().offer(leastIndex) == null) {
                group.checkpoint()
                        .completeOnTimeout(null, TIMEOUT_MILLIS, MILLISECONDS)
                        .join();
            }
            Checkpoint.Offer offer = group.checkpoints().offer(leastIndex);
            reply.accept(Payload.of(offer == null ? new byte[0] : offer.encode().getBytes(US_ASCII)));
        });
    }

    /** One replica's repair, in steps that each hold a worker only for as long as they have something to do. */
    private final class Repair implements RangeCopies.Recipient {
        final GroupSpec spec;
        final CompletableFuture<Void> ended = new CompletableFuture<>();
        volatile boolean cancelled;

        private final Path folder;
        private final long leastIndex;

        /** Kept from step to step, since opening it reads every segment. */
        private @Nullable ShardLog log;

        Repair(GroupSpec spec, Path folder, long leastIndex) {
            this.spec = spec;
            this.folder = folder;
            this.leastIndex = leastIndex;
        }

        @Override
        public Throttle throttle() {
            return copies.mending;
        }

        @Override
        public boolean isCancelled() {
            return cancelled;
        }

        void start() {
            Workers.POOL.execute(this::step);
        }

        private void step() {
            try {
                requireWanted();
                if (brokers.stream().map(this::ask).anyMatch(offer -> offer != null && install(offer))) {
                    events.repaired(DamagedPart.CHECKPOINT);
                    end();
                } else {
                    CompletableFuture.delayedExecutor(RETRY_MILLIS, MILLISECONDS, Workers.POOL)
                            .execute(this::step);
                }
            } catch (RuntimeException e) {
                if (!cancelled) {
                    events.failed(e);
                }
                end();
            }
        }

        private Checkpoint.@Nullable Offer ask(int broker) {
            Payload request = out -> out.writeByte(RangeCopies.CHECKPOINT_REQUEST)
                    .writeLong(leastIndex)
                    .writeCharSequence(spec.name(), US_ASCII);
            ByteBuffer reply = network.ask(broker, Service.COPY, request, TIMEOUT_MILLIS)
                    .exceptionally(unanswered -> ByteBuffer.allocate(0))
                    .join();
            return reply.hasRemaining()
                    ? Checkpoint.Offer.decode(US_ASCII.decode(reply).toString())
                    : null;
        }

        /** Only here is any file changed. After a crash the checkpoint is still unfit, and the segments are salvaged anew. */
        private boolean install(Checkpoint.Offer offer) {
            long end = offer.checkpoint().nextOffset();
            ShardLog open = log;
            if (open == null) {
                byte[] salvaged = Salvage.manifest(folder, end, this::requireWanted);
                open = ShardLog.open(folder, logOptions, new RecentBytes(0), salvaged);
                log = open;
            }
            if (!copies.stage(offer, spec.self(), open, this)) {
                return false;
            }
            open.adopt(end);
            new CheckpointFile(folder)
                    .store(new Checkpoint.Stored(offer.checkpoint(), open.mark().force()).encode());
            LOG.info(
                    "Repaired the checkpoint of {} from broker {}",
                    spec.name(),
                    offer.source().broker());
            return true;
        }

        private void requireWanted() {
            if (cancelled) {
                throw new CancellationException();
            }
        }

        private void end() {
            try {
                if (log != null) {
                    log.close();
                }
            } finally {
                byReplica.remove(spec.self().number());
                ended.complete(null);
            }
        }
    }
}
