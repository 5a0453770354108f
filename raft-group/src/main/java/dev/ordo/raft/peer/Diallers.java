package dev.ordo.raft.peer;

import dev.ordo.raft.peer.Connection.Dialled.Found;
import dev.ordo.raft.peer.Connection.Dialled.Outcome;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which addresses are dialled when. Each is probed until a member answers there, and then gets a connection for every
 * service. Of several addresses that lead to one broker only one gets them, or each would keep replacing the other's.
 */
final class Diallers {
    /** Opens a connection, which is a probe if it has no service. The future completes, normally, when it is over. */
    interface Dial {
        CompletableFuture<Outcome> dial(Address address, int brokerId, @Nullable Service service);
    }

    private static final long AFTER_OBSTACLE_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** A name that leads to a known broker now may lead to another later. */
    private static final long AFTER_KNOWN_BROKER_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Dial dial;
    private final Consumer<Address> dropped;
    private final Map<Address, Dialler> diallers = new HashMap<>();

    Diallers(Dial dial, Consumer<Address> dropped) {
        this.dial = dial;
        this.dropped = dropped;
    }

    /** Probes those of the addresses that lack a connection. One that is no longer wanted keeps what it has. */
    synchronized void tick(Set<Address> wanted) {
        wanted.forEach(address -> diallers.computeIfAbsent(address, Dialler::new));
        for (Dialler dialler : Set.copyOf(diallers.values())) {
            if (!wanted.contains(dialler.address) && dialler.connected.isEmpty() && !dialler.probing) {
                diallers.remove(dialler.address);
                dropped.accept(dialler.address);
            } else if (dialler.isDue()) {
                dialler.probe();
            }
        }
    }

    /** Guarded by the lock of all diallers. */
    private final class Dialler {
        final Address address;
        /** With those that are being opened. */
        final Set<Service> connected = EnumSet.noneOf(Service.class);

        boolean probing;
        /** The member that last answered here, or 0. */
        int brokerId;

        long pausedUntilNanos = System.nanoTime();
        boolean standingBy;

        Dialler(Address address) {
            this.address = address;
        }

        boolean isDue() {
            return !probing
                    && connected.size() < Service.values().length
                    && (System.nanoTime() - pausedUntilNanos >= 0 || (standingBy && !isReachedElsewhere()));
        }

        void probe() {
            probing = true;
            dial.dial(address, brokerId, null).thenAccept(this::probed);
        }

        private void probed(Outcome outcome) {
            synchronized (Diallers.this) {
                probing = false;
                if (outcome.found() == Found.MEMBER) {
                    brokerId = outcome.brokerId();
                }
                standingBy = outcome.found() == Found.MEMBER && isReachedElsewhere();
                if (standingBy || outcome.found() == Found.THIS_BROKER) {
                    pause(AFTER_KNOWN_BROKER_NANOS);
                } else {
                    pause(outcome.found() == Found.OBSTACLE ? AFTER_OBSTACLE_NANOS : 0);
                    if (outcome.found() == Found.MEMBER) {
                        EnumSet.allOf(Service.class).forEach(this::connect);
                    }
                }
            }
        }

        private void connect(Service service) {
            if (connected.add(service)) {
                dial.dial(address, brokerId, service).thenRun(() -> {
                    synchronized (Diallers.this) {
                        connected.remove(service);
                    }
                });
            }
        }

        private void pause(long nanos) {
            pausedUntilNanos = System.nanoTime() + nanos;
        }

        private boolean isReachedElsewhere() {
            return diallers.values().stream()
                    .anyMatch(other -> other != this && other.brokerId == brokerId && !other.connected.isEmpty());
        }
    }
}
