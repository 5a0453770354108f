package dev.ordo.raft;

import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.Finding;
import dev.ordo.storage.StoppedDirectory;
import dev.ordo.storage.journal.JournalInspection;
import dev.ordo.storage.log.LogInspection;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One replica of a stopped broker. It changes no file. For one thread. */
public final class ReplicaInspection {
    private final Path folder;
    private final String name;
    private final JournalInspection journal;
    private final CheckpointFile file;
    private Checkpoint.@Nullable Stored stored;
    private @Nullable String checkpointProblem;
    private @Nullable LogInspection log;

    private ReplicaInspection(Path folder, JournalInspection journal) {
        this.folder = folder;
        this.journal = journal;
        name = String.valueOf(folder.getFileName());
        file = new CheckpointFile(folder);
        try {
            stored = Checkpoint.Stored.load(file);
            checkpointProblem = Checkpoint.Stored.misfit(stored, journal.firstIndex(number()));
        } catch (DamagedDataException e) {
            checkpointProblem = "damaged";
        }
    }

    /** The replicas that have a folder, apart from those whose removal a crash interrupted. */
    public static List<ReplicaInspection> all(StoppedDirectory directory, JournalInspection journal) {
        return directory.replicas().stream()
                .filter(folder -> String.valueOf(folder.getFileName()).matches(".+-r[0-9]{1,9}"))
                .map(folder -> new ReplicaInspection(folder, journal))
                .filter(replica -> !journal.isRemoved(replica.number()))
                .toList();
    }

    public int number() {
        return GroupSpec.replicaNumberOf(name);
    }

    /** As {@link GroupSpec#name}. */
    public String group() {
        return name.substring(0, name.lastIndexOf("-r"));
    }

    /** What the state machine saved at the checkpoint, if there is one to read. */
    public Optional<byte[]> state() {
        return Optional.ofNullable(stored).map(found -> found.checkpoint().state());
    }

    /** Whether the checkpoint is damaged, or missing though there was one. */
    public boolean hasLostCheckpoint() {
        return checkpointProblem != null;
    }

    /** How many entries the journal holds beyond the checkpoint; empty if damage to either keeps that unknown. */
    public OptionalLong entriesBeyondCheckpoint() {
        if (hasLostCheckpoint() || !journal.findings().isEmpty()) {
            return OptionalLong.empty();
        }
        long covered = stored == null ? 0 : stored.checkpoint().meta().getLastIncludedIndex();
        return OptionalLong.of(Math.max(0, journal.lastIndex(number()) - covered));
    }

    /** The records up to the checkpoint, or all that the segments hold if that is lost. */
    public LogInspection log() {
        if (log == null) {
            log = hasLostCheckpoint()
                    ? LogInspection.salvaged(folder)
                    : LogInspection.asOf(folder, stored == null ? null : stored.manifest());
        }
        return log;
    }

    /** Checks every checksum. */
    public void verify(Consumer<Finding> findings) {
        if (checkpointProblem != null) {
            findings.accept(new Finding(file.path(), null, checkpointProblem));
        }
        log().verify(findings);
    }
}
