package dev.ordo.storage.powercut;

import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Forces;
import dev.ordo.storage.powercut.Replica.State;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/**
 * Runs random operations on a {@link Store}, through several lives. Before each force, and after each operation, it
 * works out what a power cut could leave, recovers from that in another folder, and checks the result.
 *
 * <p>A life ends at a random force. The next starts from a power cut, or from the same files, as after {@code kill -9}:
 * what was not forced is then readable, but still at the mercy of a later cut.
 */
final class Simulation {
    private record Cut(Image image, Promises acknowledged, Promises attempted, String moment) {}

    private final Path scratch;
    private final Random random;
    private final Predicate<Path> skipped;
    private final Queue<Cut> cuts = new ConcurrentLinkedQueue<>();
    private volatile Path mountPoint;
    private long lastReplica;

    /** Where the peers' copy of each log starts. */
    private final Map<Long, Long> peerStarts = new HashMap<>();

    // Guarded by this, because the journal also forces on a thread of its own.
    private final Random cutRandom;
    private VolatileDisk disk;
    private Promises acknowledged = Promises.NONE;
    private Promises attempted = Promises.NONE;
    private int forcesLeft;
    private Image lastImage;

    /** Forces of the paths that are {@code skipped} do nothing. */
    Simulation(Path scratch, long seed, Predicate<Path> skipped) throws IOException {
        this.scratch = Files.createTempDirectory(scratch, "seed-" + seed + "-").toRealPath();
        this.skipped = skipped;
        random = new Random(seed);
        cutRandom = new Random(random.nextLong());
    }

    void run(int lives) throws IOException {
        try (Forces forces = new Forces(this::force)) {
            mount(new Image.Folder(Map.of()), 0);
            for (int life = 1; life <= lives; life++) {
                live();
                verifyCuts();
                if (random.nextInt(4) == 0) {
                    disk.close();
                    mount(lastImage, life);
                }
            }
        } finally {
            disk.close();
        }
    }

    private synchronized void mount(Image image, int life) throws IOException {
        mountPoint = scratch.resolve("life-" + life);
        image.writeTo(mountPoint);
        disk = new VolatileDisk(mountPoint);
    }

    private void live() throws IOException {
        synchronized (this) {
            forcesLeft = 1 + random.nextInt(random.nextInt(5) == 0 ? 15 : 60);
        }
        try (Store store = new Store()) {
            store.open(mountPoint);
            Promises found = Promises.verify(store, acknowledged, attempted);
            promise(found, () -> {});
            List.copyOf(store.doomed.keySet()).forEach(store::remove);
            store.replicas.values().forEach(Replica::dropCheckpointedEntries);
            while (true) {
                operate(store);
            }
        } catch (UncheckedIOException e) {
            if (!isDead()) {
                throw e;
            }
        }
    }

    private void operate(Store store) throws IOException {
        if (store.replicas.size() < 2) {
            long number = ++lastReplica;
            promise(acknowledged.with(number, State.NEW), () -> store.openReplica(number));
            return;
        }
        long number = List.copyOf(store.replicas.keySet()).get(random.nextInt(4) / 3);
        Replica replica = store.replicas.get(number);
        State now = replica.state();
        long unapplied = random.nextLong(replica.applied(), now.lastIndex() + 1);
        long ahead = now.lastIndex() + 1 + random.nextInt(12);
        int dice = random.nextInt(100);
        if (dice < 30) {
            int count = 1 + random.nextInt(5);
            State next = new State(now.lastIndex() + count, now.checkpointed(), now.start(), now.term());
            promise(acknowledged.with(number, next), () -> replica.append(count));
        } else if (dice < 37) {
            long before = Math.min(replica.applied(), replica.start() + random.nextInt(15));
            promise(acknowledged, () -> replica.trim(before));
        } else if (dice < 55) {
            promise(acknowledged, () -> replica.applyThrough(unapplied));
        } else if (dice < 73) {
            State next = new State(now.lastIndex(), replica.applied(), replica.start(), now.term());
            promise(acknowledged.with(number, next), () -> replica.checkpoint(unapplied));
        } else if (dice < 78) {
            State next = new State(now.lastIndex(), now.checkpointed(), now.start(), now.term() + 1);
            promise(acknowledged.with(number, next), () -> replica.vote(next.term()));
        } else if (dice < 83) {
            State next = new State(unapplied, now.checkpointed(), now.start(), now.term());
            promise(acknowledged.with(number, next), () -> replica.dropEntriesAfter(unapplied));
        } else if (dice < 89) {
            long peerStart = peerStart(number, ahead);
            promise(acknowledged, () -> replica.copyFromPeer(peerStart, ahead));
        } else if (dice < 95) {
            long peerStart = peerStart(number, ahead);
            State next = new State(ahead, ahead, Math.max(replica.start(), Math.min(peerStart, ahead)), now.term());
            promise(acknowledged.with(number, next), () -> replica.install(peerStart, ahead));
        } else {
            promise(acknowledged.without(number), () -> store.remove(number));
        }
    }

    private long peerStart(long number, long ahead) {
        return peerStarts.merge(
                number, random.nextInt(3) == 0 ? Math.max(0, ahead - random.nextInt(20)) : 0, Math::max);
    }

    private void promise(Promises next, Runnable operation) throws IOException {
        synchronized (this) {
            requireAlive();
            attempted = next;
        }
        operation.run();
        synchronized (this) {
            requireAlive();
            acknowledged = next;
            cut("after an operation");
        }
    }

    private void force(Path path) throws IOException {
        if (path.startsWith(mountPoint)) {
            synchronized (this) {
                requireAlive();
                cut("before forcing " + mountPoint.relativize(path));
                // A name that can be seen but was not forced is the easiest thing to rely on by mistake.
                forcesLeft = Files.isDirectory(path) && cutRandom.nextInt(12) == 0 ? 0 : forcesLeft - 1;
                requireAlive();
                if (!skipped.test(path)) {
                    disk.force(path);
                }
            }
        }
    }

    private synchronized boolean isDead() {
        return forcesLeft == 0;
    }

    private void requireAlive() {
        if (isDead()) {
            throw new UncheckedIOException(new IOException("the process was killed"));
        }
    }

    private void cut(String moment) throws IOException {
        lastImage = disk.cut(cutRandom);
        cuts.add(new Cut(lastImage, acknowledged, attempted, moment));
    }

    private void verifyCuts() throws IOException {
        Path folder = scratch.resolve("cut");
        for (Cut cut = cuts.poll(); cut != null; cut = cuts.poll()) {
            cut.image().writeTo(folder);
            try (Store store = new Store()) {
                store.open(folder);
                Promises.verify(store, cut.acknowledged(), cut.attempted());
                store.replicas.values().forEach(Replica::verifyStaged);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("a power cut " + cut.moment() + " lost data: " + e.getMessage(), e);
            }
            Disk.deleteTree(folder);
        }
    }
}
