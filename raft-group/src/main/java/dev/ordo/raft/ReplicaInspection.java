package dev.ordo.raft;

import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.Finding;
import dev.ordo.storage.StoppedDirectory;
import dev.ordo.storage.journal.JournalEntry;
import dev.ordo.storage.journal.JournalInspection;
import dev.ordo.storage.log.LogInspection;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One replica in a data directory or a backup. It changes no file. For one thread. */
public final class ReplicaInspection {
    /** As Raft compares logs in an election, so that the last one holds whatever the others know to be committed. */
    static final Comparator<ReplicaInspection> BY_COMPLETENESS =
            Comparator.comparingLong(ReplicaInspection::lastTerm).thenComparingLong(ReplicaInspection::lastIndex);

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
        } catch (UncheckedIOException e) {
            if (!isGone()) {
                throw e;
            }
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

    public Path folder() {
        return folder;
    }

    /** That of its folder. */
    public String name() {
        return name;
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

    /** Whether it has had nothing from its group yet. That says nothing of what the group holds. */
    public boolean isUnfilled() {
        return canReplay() && lastIndex() == 0;
    }

    /** How many entries the journal holds beyond the checkpoint; empty if damage to either keeps that unknown. */
    public OptionalLong entriesBeyondCheckpoint() {
        return canReplay() ? OptionalLong.of(lastIndex() - coveredIndex()) : OptionalLong.empty();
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

    Checkpoint.@Nullable Stored stored() {
        return stored;
    }

    /** With the checkpoint that a running broker has by now. */
    ReplicaInspection again() {
        return new ReplicaInspection(folder, journal);
    }

    /** Whether a running broker has deleted it. */
    boolean isGone() {
        return Files.notExists(folder);
    }

    boolean canReplay() {
        return !hasLostCheckpoint() && journal.findings().isEmpty();
    }

    /** Gives a machine the checkpoint's state, and then every later entry, committed or not: no file says which are. */
    void replay(StateMachine<?> machine) {
        state().ifPresent(machine::restore);
        for (long index = coveredIndex() + 1, last = lastIndex(); index <= last; index++) {
            JournalEntry entry = journal.entry(number(), index);
            if (entry.kind() == JournalEntries.DATA) {
                machine.apply(entry.data());
            }
        }
    }

    private long lastIndex() {
        return isContinued() ? journal.lastIndex(number()) : coveredIndex();
    }

    private long lastTerm() {
        return isContinued() ? journal.term(number(), lastIndex()) : coveredTerm();
    }

    /** A checkpoint that came from a peer can be stored beside entries of a deposed leader, which do not follow it. */
    private boolean isContinued() {
        long covered = coveredIndex();
        if (!canReplay() || journal.lastIndex(number()) <= covered) {
            return false;
        }
        return covered < journal.firstIndex(number())
                ? journal.term(number(), covered + 1) >= coveredTerm()
                : journal.term(number(), covered) == coveredTerm();
    }

    private long coveredIndex() {
        return stored == null ? 0 : stored.checkpoint().meta().getLastIncludedIndex();
    }

    private long coveredTerm() {
        return stored == null ? 0 : stored.checkpoint().meta().getLastIncludedTerm();
    }
}
