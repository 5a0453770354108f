package dev.ordo.raft.peer;

import dev.ordo.raft.peer.Verdict.Standing;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.ChecksummedFile;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The latest run that this broker has seen of each other one, by which it judges their greetings.
 *
 * <p>Raft is safe only while voters forget nothing. A run is on our disk before it is let in, so a directory that goes
 * back behind it, or that a newer incarnation has replaced, is known for what it is even after we restart.
 */
final class Roster {
    private static final Logger LOG = LoggerFactory.getLogger(Roster.class);

    private final ChecksummedFile file;
    private final Consumer<Throwable> failed;
    private final Map<Integer, Life> latest = new HashMap<>();
    private Map<Integer, Life> stored;
    private CompletableFuture<Void> storing = CompletableFuture.completedFuture(null);

    Roster(ChecksummedFile file, Consumer<Throwable> failed) {
        this.file = file;
        this.failed = failed;
        try {
            file.load()
                    .map(bytes -> new JsonObject(Buffer.buffer(bytes)))
                    .ifPresent(json -> json.fieldNames()
                            .forEach(id -> latest.put(Integer.valueOf(id), Life.fromJson(json.getJsonObject(id)))));
        } catch (DamagedDataException e) {
            LOG.warn("{} is damaged, so this broker gets to know its peers afresh", file.path());
        }
        stored = Map.copyOf(latest);
    }

    /** @param idInUse whether some run of that broker is connected now */
    synchronized Verdict judge(ClusterIdentity cluster, Greeting other, boolean idInUse) {
        Life known = latestOf(cluster, other.brokerId());
        Life life = other.life();
        if (other.protocol() != Greeting.PROTOCOL) {
            return Verdict.of(Standing.OTHER_PROTOCOL);
        }
        if (other.cluster() != null && !other.cluster().id().equals(cluster.id())) {
            return Verdict.of(Standing.OTHER_CLUSTER);
        }
        if (known == null) {
            return Verdict.of(Standing.UNKNOWN_ID);
        }
        if (known.startId() == life.startId()) {
            boolean ready = life.equals(stored.get(other.brokerId()));
            return new Verdict(ready ? Standing.MEMBER : Standing.PENDING, known.incarnation());
        }
        boolean sameDirectory = known.directoryId().equals(life.directoryId());
        if (!sameDirectory && life.incarnation() > known.incarnation()) {
            // Only a committed change of the metadata gives out incarnations, so it knows better than we do.
            return admit(other.brokerId(), life);
        }
        if (!sameDirectory && life.incarnation() > 0) {
            return Verdict.of(Standing.SUPERSEDED);
        }
        if (idInUse) {
            return Verdict.of(Standing.ID_IN_USE);
        }
        if (!sameDirectory) {
            return Verdict.of(Standing.APPLICANT);
        }
        return other.descendsFrom(known)
                ? admit(other.brokerId(), life.as(known.incarnation()))
                : Verdict.of(Standing.WENT_BACK);
    }

    /** Whether a run that was let in is still the latest. */
    synchronized boolean isLatest(Greeting admitted) {
        return admitted.life().equals(latest.get(admitted.brokerId()));
    }

    /** Takes note of what the metadata says, unless that is older than what is known. */
    synchronized void learn(ClusterIdentity cluster, int brokerId, int incarnation, UUID directoryId) {
        Life known = latestOf(cluster, brokerId);
        if (known == null || incarnation > known.incarnation()) {
            admit(brokerId, Life.unstarted(directoryId, incarnation));
        }
    }

    /** Waits for the disk, so that nothing is written after the directory has closed. */
    void awaitStored() {
        CompletableFuture<Void> last;
        synchronized (this) {
            last = storing;
        }
        last.join();
    }

    private @Nullable Life latestOf(ClusterIdentity cluster, int brokerId) {
        UUID founded = cluster.founders().get(brokerId);
        return latest.getOrDefault(
                brokerId, founded == null ? null : Life.unstarted(founded, ClusterIdentity.FIRST_INCARNATION));
    }

    private Verdict admit(int brokerId, Life life) {
        latest.put(brokerId, life);
        Map<Integer, Life> snapshot = Map.copyOf(latest);
        storing = storing.thenRunAsync(() -> store(snapshot));
        return new Verdict(Standing.PENDING, life.incarnation());
    }

    private void store(Map<Integer, Life> lives) {
        JsonObject json = new JsonObject();
        lives.forEach((id, life) -> json.put(id.toString(), life.toJson()));
        try {
            file.store(json.toBuffer().getBytes());
        } catch (RuntimeException e) {
            failed.accept(e);
            return;
        }
        synchronized (this) {
            stored = lives;
        }
    }
}
