package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import dev.ordo.ops.faults.cluster.Commands;
import dev.ordo.ops.faults.cluster.Effect;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Faults that destroy data, on a stopped broker of an otherwise whole cluster. */
final class DiskFaults {
    private interface Harm {
        boolean to(Path directory) throws IOException;
    }

    private DiskFaults() {}

    static boolean wipe(Scene scene) throws IOException, InterruptedException {
        return harm(scene, stopOne(scene), Effect.NEW_INCARNATIONS, directory -> {
            Disk.deleteTree(directory);
            return true;
        });
    }

    static boolean restoreBackup(Scene scene) throws IOException, InterruptedException {
        BrokerProcess victim = stopOne(scene);
        Path backup = victim.directory().resolveSibling("backup");
        Commands.run("cp", "-a", victim.directory(), backup);
        victim.start();
        // Records that it helps to acknowledge now are what it will have forgotten.
        scene.waits().forHealth();
        scene.cluster().kill(List.of(victim));
        return harm(scene, victim, Effect.NEW_INCARNATIONS, directory -> {
            Disk.deleteTree(directory);
            Files.move(backup, directory);
            return true;
        });
    }

    /** In any write that a start replays but the last: rot there passes for a torn write. */
    static boolean corruptJournal(Scene scene) throws IOException, InterruptedException {
        return harm(scene, stopOne(scene), Effect.NEW_INCARNATIONS, directory -> {
            List<JournalFrames.Frame> frames = JournalFrames.live(directory.resolve("journal"));
            if (frames.size() < 2) {
                return false;
            }
            JournalFrames.Frame frame = scene.anyOf(frames.subList(0, frames.size() - 1));
            return flip(scene, frame.file(), frame.position() + scene.random().nextInt(frame.length()));
        });
    }

    static boolean corruptShardLog(Scene scene) throws IOException, InterruptedException {
        return false;
    }

    static boolean corruptIndex(Scene scene) throws IOException, InterruptedException {
        return false;
    }

    static boolean corruptCheckpoint(Scene scene) throws IOException, InterruptedException {
        return false;
    }

    private static BrokerProcess stopOne(Scene scene) throws InterruptedException {
        scene.waits().forHealth();
        BrokerProcess victim = scene.leader();
        if (scene.random().nextBoolean()) {
            scene.cluster().kill(List.of(victim));
        } else {
            scene.cluster().terminate(List.of(victim));
        }
        return victim;
    }

    private static boolean harm(Scene scene, BrokerProcess victim, Effect remedy, Harm harm) throws IOException {
        long before = victim.count(remedy);
        boolean harmed = harm.to(victim.directory());
        if (harmed) {
            scene.losses().expect(victim, remedy, before);
        }
        scene.cluster().sync(victim);
        victim.start();
        return harmed;
    }

    private static boolean flip(Scene scene, Path file, long position) throws IOException {
        scene.note("flips a bit at byte %d of %s".formatted(position, file));
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(position);
            int flipped = bytes.read() ^ (1 << scene.random().nextInt(Byte.SIZE));
            bytes.seek(position);
            bytes.write(flipped);
        }
        return true;
    }
}
