package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import dev.ordo.ops.faults.cluster.Commands;
import dev.ordo.ops.faults.cluster.Effect;
import dev.ordo.ops.faults.cluster.StoppedBroker;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.schedule.Losses.Loss;
import dev.ordo.storage.Finding;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Faults that destroy data, on a stopped broker of an otherwise whole cluster. */
final class DiskFaults {
    static final String QUEUE_FILE = "19700101F.cq4";

    private static final int TRIES_TO_HIT = 5;

    private DiskFaults() {}

    static boolean wipe(Scene scene) throws InterruptedException {
        return wipe(scene, stopOne(scene));
    }

    static boolean wipe(Scene scene, BrokerProcess victim) {
        scene.note("wipes " + victim);
        Loss loss = untilRefilled(victim);
        Disk.deleteTree(victim.directory());
        return restart(scene, victim, loss);
    }

    static boolean restoreBackup(Scene scene) throws IOException, InterruptedException {
        BrokerProcess victim = stopOne(scene);
        Path backup = victim.directory().resolveSibling("backup");
        Commands.run("cp", "-a", victim.directory(), backup);
        victim.start();
        // Records that it helps to acknowledge now are what it will have forgotten.
        scene.waits().forHealth();
        scene.cluster().kill(List.of(victim));
        Loss loss = untilRefilled(victim);
        Disk.deleteTree(victim.directory());
        Files.move(backup, victim.directory());
        return restart(scene, victim, loss);
    }

    /** In any write that a start replays but the last, where rot passes for a torn write. */
    static boolean corruptJournal(Scene scene) throws IOException, InterruptedException {
        BrokerProcess victim = stopOne(scene);
        List<JournalFrames.Frame> frames = JournalFrames.live(victim.directory().resolve("journal"));
        if (frames.size() < 2) {
            return restart(scene, victim, null);
        }
        JournalFrames.Frame frame = scene.anyOf(frames.subList(0, frames.size() - 1));
        flip(scene, frame.file(), frame.position() + scene.random().nextInt(frame.length()));
        return restart(scene, victim, untilRefilled(victim));
    }

    static boolean corruptShardLog(Scene scene) throws IOException, InterruptedException {
        return corruptRecords(scene, scene.anyOf(Log.BUSY));
    }

    /** The repair races the trim that takes the damaged segment away. */
    static boolean corruptTrimmedLog(Scene scene) throws IOException, InterruptedException {
        return corruptRecords(scene, scene.anyOf(Log.SHRINKING));
    }

    private static boolean corruptRecords(Scene scene, Log log) throws IOException, InterruptedException {
        BrokerProcess victim = stopLeader(scene, log);
        Finding damage = corruptSegment(scene, victim, log, QUEUE_FILE);
        if (damage == null) {
            return restart(scene, victim, null);
        }
        scene.history().suspect(log, damage.offsets().start());
        Path replica = damage.file().getParent().getParent().getParent();
        Loss unrepaired = untilRewritten(replica.resolve("patches"));
        BooleanSupplier mended = () -> unrepaired.mended().getAsBoolean() || Files.notExists(damage.file());
        return restart(scene, victim, new Loss(unrepaired.what(), mended));
    }

    static boolean corruptIndex(Scene scene) throws IOException, InterruptedException {
        Log log = scene.anyOf(Log.BUSY);
        BrokerProcess victim = stopLeader(scene, log);
        Finding damage = corruptSegment(scene, victim, log, "index");
        return restart(scene, victim, damage == null ? null : untilRewritten(damage.file()));
    }

    /** A shard's, or the metadata's. */
    static boolean corruptCheckpoint(Scene scene) throws IOException, InterruptedException {
        BrokerProcess victim = stopOne(scene);
        Path replicas = victim.directory().resolve("replicas");
        Path file = replicas.resolve(scene.anyOf(Disk.list(replicas))).resolve("checkpoint");
        if (Files.notExists(file)) {
            return restart(scene, victim, null);
        }
        flip(scene, file, scene.random().nextLong(Files.size(file)));
        scene.cluster().log().expectErrorsAbout(file);
        return restart(scene, victim, untilRewritten(file));
    }

    /** Null if the log is elsewhere, or it hit only bytes that do not count, such as Chronicle's own pages. */
    private static Finding corruptSegment(Scene scene, BrokerProcess victim, Log log, String name) throws IOException {
        List<String> groups = scene.cluster().topics().groupsOf(log);
        List<Path> folders = victim.replicaFolders().stream()
                .filter(folder -> groups.contains(BrokerProcess.groupOf(folder)))
                .toList();
        for (int tries = 0; tries < TRIES_TO_HIT && !folders.isEmpty(); tries++) {
            Path folder = scene.anyOf(folders);
            try (StoppedBroker stopped = new StoppedBroker(victim)) {
                Path segments = folder.resolve("segments");
                List<Path> sealed = Disk.list(segments).stream()
                        .map(segments::resolve)
                        .filter(segment -> segment.resolve("index").toFile().length() > 0)
                        .toList();
                if (sealed.isEmpty()) {
                    continue;
                }
                Path file = scene.anyOf(sealed).resolve(name);
                byte[] intact = Disk.readAll(file);
                flip(scene, file, scene.random().nextInt(intact.length));
                List<Finding> damage = stopped.damage(BrokerProcess.groupOf(folder), file);
                if (!damage.isEmpty()) {
                    return damage.get(0);
                }
                scene.note("takes that back");
                Disk.replace(file, intact);
            }
        }
        return null;
    }

    static BrokerProcess stopOne(Scene scene) throws InterruptedException {
        return stopLeader(scene, scene.anyOf(Log.ALL));
    }

    private static BrokerProcess stopLeader(Scene scene, Log log) throws InterruptedException {
        scene.waits().forHealth();
        BrokerProcess victim = scene.leaderOf(log);
        if (scene.random().nextBoolean()) {
            scene.cluster().kill(List.of(victim));
        } else {
            scene.cluster().terminate(List.of(victim));
        }
        return victim;
    }

    private static boolean restart(Scene scene, BrokerProcess victim, Loss loss) {
        if (loss != null) {
            scene.losses().add(loss);
        }
        scene.cluster().sync(victim);
        victim.start();
        return loss != null;
    }

    private static Loss untilRefilled(BrokerProcess victim) {
        long before = victim.count(Effect.NEW_INCARNATIONS);
        return new Loss(victim + " is no new incarnation", () -> victim.count(Effect.NEW_INCARNATIONS) > before);
    }

    private static Loss untilRewritten(Path file) {
        byte[] before = contentOf(file);
        return new Loss(file + " is unchanged", () -> !Arrays.equals(before, contentOf(file)));
    }

    private static byte[] contentOf(Path file) {
        return Files.exists(file) ? Disk.readAll(file) : null;
    }

    private static void flip(Scene scene, Path file, long position) throws IOException {
        scene.note("flips a bit at byte %d of %s".formatted(position, file));
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(position);
            int flipped = bytes.read() ^ (1 << scene.random().nextInt(Byte.SIZE));
            bytes.seek(position);
            bytes.write(flipped);
        }
    }
}
