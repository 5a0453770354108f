package dev.ordo.broker.shard;

import static java.util.Objects.requireNonNull;

import dev.ordo.raft.StateMachine;
import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.ShardLog;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A shard's state machine in a recovery, where it has no Raft group and answers nobody. */
public final class ShardReplay implements StateMachine<Length> {
    private final ShardLog log;
    private final ShardState state;

    /** By offset, where the checkpoint and each later entry ended. */
    private final NavigableMap<Long, Length> ends = new TreeMap<>();

    private long lastTimestamp;
    private List<Long> trimEdges = List.of();

    /** The log holds the records of the checkpoint. */
    public ShardReplay(ShardLog log) {
        this.log = log;
        state = new ShardState(log, () -> {});
        restore(state.save());
    }

    @Override
    public void restore(byte[] saved) {
        state.restore(saved);
        noteEnd();
    }

    @Override
    public Length apply(ByteBuffer entry) {
        state.apply(entry);
        return noteEnd();
    }

    /** Call it after the last entry. A state that is older than the records must not stamp the next ones earlier. */
    public void finish() {
        state.keys().forgetRevision();
        excerptAt(log.nextOffset() - 1).ifPresent(last -> lastTimestamp = last.timestamp());
        apply(ShardEntry.encode(lastTimestamp, List.of()));
        trimEdges = excerptAt(log.startOffset())
                .filter(first -> first.firstOffset() < log.startOffset())
                .map(first -> List.of(first.firstOffset(), first.nextOffset()))
                .orElse(List.of(log.startOffset(), log.startOffset()));
    }

    @Override
    public byte[] save() {
        return state.save();
    }

    public boolean isSealed() {
        return state.isSealed();
    }

    public long startOffset() {
        return log.startOffset();
    }

    /** The nearest offsets between excerpts: the one up to the start offset, and the one from it on. */
    public List<Long> trimEdges() {
        return trimEdges;
    }

    public Length length() {
        return state.length();
    }

    /** Of the last record, or 0 if that is unknown. */
    public long lastTimestamp() {
        return lastTimestamp;
    }

    /**
     * As much of a committed length as this shard has. It never ends inside an excerpt, though the replayed entries may be
     * those of a deposed leader, which end elsewhere.
     */
    public Length atMost(Length committed) {
        Length checkpoint = ends.firstEntry().getValue();
        return committed.records() < checkpoint.records()
                ? new Length(committed.records(), Math.min(committed.bytes(), checkpoint.bytes()))
                : requireNonNull(ends.floorEntry(committed.records())).getValue();
    }

    private Optional<Excerpt> excerptAt(long offset) {
        try {
            return offset < log.startOffset()
                    ? Optional.empty()
                    : log.read(offset, 0).stream().findFirst();
        } catch (DamagedRangeException e) {
            return Optional.empty();
        }
    }

    private Length noteEnd() {
        ends.put(log.nextOffset(), state.length());
        return state.length();
    }
}
