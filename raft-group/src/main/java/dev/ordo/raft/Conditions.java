package dev.ordo.raft;

import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.raft.peer.Service;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * How each broker is, beyond being up. One that is not well keeps telling the others so, and they believe it for a little
 * longer than the time between two tellings: a broker that is well sends nothing, and a lost word mends itself.
 */
final class Conditions implements AutoCloseable {
    /** The order of the constants is part of the peer protocol. */
    enum Condition {
        WELL,
        DRAINED,
        LOW_ON_DISK,
        STALLED_DISK,
        LEAVING,
        DOWN
    }

    private record Told(Condition condition, long atNanos) {}

    private static final int TELL_MILLIS = 200;
    private static final long BELIEVED_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final int brokerId;
    private final PeerNetwork network;
    private final BooleanSupplier lowOnDisk;
    private final BooleanSupplier stalledDisk;
    private final Set<Integer> peers = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Told> told = new ConcurrentHashMap<>();
    private final Future<?> telling;
    private volatile boolean leaving;
    private volatile boolean drained;

    Conditions(int brokerId, PeerNetwork network, BooleanSupplier lowOnDisk, BooleanSupplier stalledDisk) {
        this.stalledDisk = stalledDisk;
        this.brokerId = brokerId;
        this.network = network;
        this.lowOnDisk = lowOnDisk;
        network.watch(peers::add);
        network.serve(Service.CONDITION, (body, reply) -> {
            told.put(body.readInt(), new Told(Condition.values()[body.readByte()], System.nanoTime()));
            reply.accept(out -> {});
        });
        telling = Timers.CLOCK.scheduleWithFixedDelay(this::tell, TELL_MILLIS, TELL_MILLIS, TimeUnit.MILLISECONDS);
    }

    Condition own() {
        if (leaving) {
            return Condition.LEAVING;
        }
        if (lowOnDisk.getAsBoolean()) {
            return Condition.LOW_ON_DISK;
        }
        if (stalledDisk.getAsBoolean()) {
            return Condition.STALLED_DISK;
        }
        return drained ? Condition.DRAINED : Condition.WELL;
    }

    /** A replica of an earlier incarnation is down for good, whatever its broker does now. */
    Condition of(ReplicaId replica) {
        if (replica.broker() == brokerId) {
            return own();
        }
        return network.isUp(replica.broker(), replica.incarnation()) ? toldBy(replica.broker()) : Condition.DOWN;
    }

    boolean isUp(ReplicaId replica) {
        return of(replica) != Condition.DOWN;
    }

    boolean isLowOnDisk(int broker) {
        return (broker == brokerId ? own() : toldBy(broker)) == Condition.LOW_ON_DISK;
    }

    void drain(boolean on) {
        drained = on;
    }

    void leave() {
        leaving = true;
        tell();
    }

    @Override
    public void close() {
        telling.cancel(false);
    }

    private Condition toldBy(int broker) {
        Told last = told.get(broker);
        return last == null || System.nanoTime() - last.atNanos() > BELIEVED_NANOS ? Condition.WELL : last.condition();
    }

    @SuppressWarnings("EnumOrdinal")
    private void tell() {
        Condition own = own();
        if (own != Condition.WELL) {
            for (int peer : peers) {
                network.ask(
                        peer, Service.CONDITION, out -> out.writeInt(brokerId).writeByte(own.ordinal()), 1_000);
            }
        }
    }
}
