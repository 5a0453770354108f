package dev.ordo.broker.retention;

import dev.ordo.broker.metadata.Member;
import dev.ordo.raft.peer.Payload;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The times at which records are stamped and expire. Most brokers have a say in both, so that one with a wrong clock drops
 * nothing early.
 */
public final class ClusterClock {
    private static final int TIMEOUT_MILLIS = 1_000;

    private final int brokerId;
    private final PeerNetwork network;
    private final SteadyClock own = new SteadyClock(monotonicMillis(), System.currentTimeMillis());

    private final TimestampFloor floor = new TimestampFloor();
    private volatile long lastAgreed;

    public ClusterClock(int brokerId, PeerNetwork network) {
        this.brokerId = brokerId;
        this.network = network;
        network.serve(Service.CLOCK, (request, reply) -> reply.accept(out -> out.writeLong(ownMillis())));
    }

    /** For a record that is appended now. It does not block. */
    public long timestamp() {
        return floor.raise(monotonicMillis(), System.currentTimeMillis());
    }

    /** The time by which records expire. Asks the other brokers, and waits for them. */
    OptionalLong now(List<Member> members) {
        List<CompletableFuture<Stream<Long>>> asked = members.stream()
                .filter(member -> member.id() != brokerId)
                .map(member -> network.ask(member.id(), Service.CLOCK, Payload.of(new byte[1]), TIMEOUT_MILLIS)
                        .thenApply(reply -> Stream.of(reply.getLong()))
                        .exceptionally(unanswered -> Stream.empty()))
                .toList();
        List<Long> others = asked.stream().flatMap(CompletableFuture::join).toList();
        floor.heard(monotonicMillis(), ownMillis(), others);
        if (others.isEmpty() && !asked.isEmpty()) {
            return OptionalLong.empty();
        }
        lastAgreed = agreed(ownMillis(), others);
        return OptionalLong.of(lastAgreed);
    }

    /** The time by which records last expired, or 0. It does not block. */
    public long lastAgreed() {
        return lastAgreed;
    }

    /** The latest time that more than half of the clocks have reached, this broker's among them. */
    static long agreed(long ownMillis, List<Long> others) {
        return Math.min(ownMillis, reachedByMost(ownMillis, others));
    }

    static long reachedByMost(long ownMillis, List<Long> others) {
        List<Long> all =
                Stream.concat(Stream.of(ownMillis), others.stream()).sorted().toList();
        return all.get((all.size() - 1) / 2);
    }

    private long ownMillis() {
        return own.now(monotonicMillis(), System.currentTimeMillis());
    }

    private static long monotonicMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
