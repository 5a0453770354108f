package dev.ordo.storage.journal;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.RecentBytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One Raft group's part of the journal. Every write is durable when it returns. Writes come from one thread at a time,
 * except {@link #saveVote}, which may run beside the others. Any thread may read.
 *
 * <p>Raft races its reads against {@link #truncatePrefix}, so entries before the first index stay readable until their
 * file is recycled.
 */
public final class GroupLog {
    private final GroupState state;
    private final GroupCommit commits;
    private final Throttle throttle;
    private final FileRing ring;
    private final RecentBytes recent;
    private final Runnable entriesFreed;

    GroupLog(
            GroupState state,
            GroupCommit commits,
            Throttle throttle,
            FileRing ring,
            RecentBytes recent,
            Runnable entriesFreed) {
        this.state = state;
        this.commits = commits;
        this.throttle = throttle;
        this.ring = ring;
        this.recent = recent;
        this.entriesFreed = entriesFreed;
    }

    /** 1 in a new log. */
    public long firstIndex() {
        return state.firstIndex();
    }

    /** One less than the first index in an empty log. */
    public long lastIndex() {
        return state.lastIndex();
    }

    /** An entry's term, from memory; 0 if there is no such entry. */
    public long term(long index) {
        return state.term(index);
    }

    /** An entry's kind, from memory; 0 if there is no such entry. */
    public byte kind(long index) {
        return state.kind(index);
    }

    /** Whether {@link #read} would now be answered without the disk. */
    public boolean inMemory(long index) {
        return recent.find(state.ticket(index)) != null;
    }

    /**
     * An entry's data; null if there is no such entry, or it was truncated and its file recycled.
     *
     * @throws DamagedDataException if it fails its checksum
     */
    public @Nullable ByteBuffer read(long index) {
        if (recent.find(state.ticket(index)) instanceof ByteBuffer data) {
            return data.slice();
        }
        GroupState.Stored tried = null;
        // If the file is recycled under this read, a live entry has been copied forward: look again.
        for (GroupState.Stored entry = state.find(index);
                entry != null && !entry.equals(tried);
                entry = state.find(index)) {
            Change change = ring.read(entry);
            if (change != null) {
                return change.data();
            }
            tried = entry;
        }
        return null;
    }

    /** Whether the data of entries appended from now on stays in memory for a while. Off at first; for leaders. */
    public void keepRecent(boolean keep) {
        state.keepRecent(keep);
    }

    /** Appends entries that follow the last one. A crash during the call may keep any prefix of them. */
    public void append(List<JournalEntry> entries) {
        if (entries.isEmpty()) {
            return;
        }
        List<Change> changes = new ArrayList<>(entries.size());
        long expected = lastIndex() + 1;
        requireNotRemoved();
        for (JournalEntry entry : entries) {
            if (entry.index() != expected) {
                throw new IllegalArgumentException(
                        "replica %d needs entry %d next, not %d".formatted(state.replica(), expected, entry.index()));
            }
            changes.add(Change.entry(state.replica(), entry));
            expected++;
        }
        throttle.admit(state);
        commits.commit(changes);
        if (state.keepsRecent()) {
            for (JournalEntry entry : entries) {
                state.setTicket(
                        entry.index(), recent.keep(entry.data(), entry.data().remaining()));
            }
        }
    }

    /** Drops the entries before an index. If that is past the end, the log is empty and goes on there. */
    public void truncatePrefix(long firstIndexKept) {
        if (firstIndexKept > firstIndex()) {
            drop(Change.Type.FIRST_INDEX, firstIndexKept);
        }
    }

    /** Drops the entries after an index. */
    public void truncateSuffix(long lastIndexKept) {
        if (lastIndexKept < lastIndex()) {
            drop(Change.Type.LAST_INDEX, Math.max(lastIndexKept, firstIndex() - 1));
        }
    }

    /** Drops all entries and goes on at any index. The vote stays. */
    public void reset(long nextIndex) {
        if (nextIndex < 1) {
            throw new IllegalArgumentException("indexes start at 1, not " + nextIndex);
        }
        drop(Change.Type.RESET, nextIndex);
    }

    private void drop(Change.Type how, long index) {
        requireNotRemoved();
        commits.commit(List.of(Change.marker(how, state.replica(), index)));
        entriesFreed.run();
    }

    /** {@link Vote#NONE} in a new log. */
    public Vote vote() {
        return state.vote();
    }

    public void saveVote(Vote vote) {
        requireNotRemoved();
        commits.commit(List.of(Change.vote(state.replica(), vote)));
    }

    private void requireNotRemoved() {
        if (state.isRemoved()) {
            throw new IllegalStateException("replica " + state.replica() + " was removed");
        }
    }
}
