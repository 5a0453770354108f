package dev.ordo.raft;

import dev.ordo.storage.file.Disk;
import dev.ordo.storage.log.LogCopy;
import dev.ordo.storage.log.LogInspection;
import dev.ordo.storage.log.ShardLog;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is left of one Raft group that has lost its majority: any number of replicas, none of which is changed. */
public final class Remains {
    /**
     * A group's records and state, in a new folder.
     *
     * @param source the replica that says how it ends; null if none is left, and it is empty
     * @param salvaged whether damage kept entries from being replayed, so that the state may be older than the records
     */
    public record Rebuilt<M extends StateMachine<?>>(
            ShardLog log, M machine, @Nullable ReplicaInspection source, boolean salvaged) implements AutoCloseable {
        @Override
        public void close() {
            log.close();
        }
    }

    /** The most complete first. */
    private final List<ReplicaInspection> replicas;

    public Remains(List<ReplicaInspection> replicas) {
        this.replicas = replicas.stream()
                .filter(replica -> !replica.isUnfilled())
                .sorted(ReplicaInspection.BY_COMPLETENESS.reversed())
                .toList();
    }

    /** For a group with no records, whose first entries mean nothing without a checkpoint. False if no replica has one. */
    public boolean replayFromCheckpoint(StateMachine<?> machine) {
        Optional<ReplicaInspection> best = latestWithState();
        best.ifPresent(replica -> replica.replay(machine));
        return best.isPresent();
    }

    /**
     * Copies the most complete replica's records, with the others' in the place of any that are damaged, and applies the rest of
     * its journal. {@code progress} hears of bytes as they are copied.
     */
    public <M extends StateMachine<?>> Rebuilt<M> rebuild(
            Path folder, Function<ShardLog, M> machines, LongConsumer progress) {
        // Segments hold only committed records, and more of them than the checkpoint knows.
        Map<ReplicaInspection, LogInspection> salvages = new LinkedHashMap<>();
        replicas.stream()
                .filter(replica -> !replica.canReplay())
                .forEach(replica -> salvages.put(replica, LogInspection.salvaged(replica.folder())));
        List<LogInspection> logs = Stream.concat(
                        replicas.stream().map(ReplicaInspection::log), salvages.values().stream())
                .toList();
        ToLongFunction<ReplicaInspection> reach = replica -> Math.max(
                replica.log().nextOffset(),
                salvages.getOrDefault(replica, replica.log()).nextOffset());
        ReplicaInspection furthest =
                replicas.stream().max(Comparator.comparingLong(reach)).orElse(null);
        long salvagedEnd = furthest == null ? 0 : reach.applyAsLong(furthest);

        if (furthest != null && replicas.get(0).canReplay()) {
            ReplicaInspection best = replicas.get(0);
            ShardLog log = copy(folder, logs, startOffset(), best.log().nextOffset(), progress);
            Rebuilt<M> replayed = new Rebuilt<>(log, machines.apply(log), best, false);
            replay(best, replayed);
            if (log.nextOffset() >= salvagedEnd) {
                log.trim(Math.min(startOffset(), log.nextOffset()));
                return replayed;
            }
            replayed.close();
            Disk.deleteTree(folder);
        }
        ShardLog log = copy(folder, logs, salvagedStart(), salvagedEnd, progress);
        M machine = machines.apply(log);
        latestWithState().flatMap(ReplicaInspection::state).ifPresent(machine::restore);
        return new Rebuilt<>(log, machine, furthest, furthest != null);
    }

    private static void replay(ReplicaInspection replica, Rebuilt<?> into) {
        try {
            replica.replay(into.machine());
        } catch (RuntimeException e) {
            into.close();
            throw e;
        }
    }

    private static ShardLog copy(Path folder, List<LogInspection> logs, long start, long end, LongConsumer progress) {
        LogCopy copy = new LogCopy(folder, progress);
        try {
            copy.trim(Math.min(start, end));
            copy.copy(logs, end);
            return copy.adopt();
        } catch (RuntimeException e) {
            copy.close();
            throw e;
        }
    }

    /** A trim that any checkpoint knows of was committed. */
    private long startOffset() {
        return logs(false).mapToLong(LogInspection::startOffset).max().orElse(0);
    }

    /** What is missing before the first record of a replica that lost its checkpoint counts as trimmed, unless others have it. */
    private long salvagedStart() {
        long knownEnd = logs(false).mapToLong(LogInspection::nextOffset).max().orElse(0);
        long firstLeft = logs(true).mapToLong(LogInspection::startOffset).min().orElse(0);
        return firstLeft > knownEnd ? firstLeft : startOffset();
    }

    private Stream<LogInspection> logs(boolean withLostCheckpoint) {
        return replicas.stream()
                .filter(replica -> replica.hasLostCheckpoint() == withLostCheckpoint)
                .map(ReplicaInspection::log);
    }

    private Optional<ReplicaInspection> latestWithState() {
        return replicas.stream().filter(replica -> replica.state().isPresent()).findFirst();
    }
}
