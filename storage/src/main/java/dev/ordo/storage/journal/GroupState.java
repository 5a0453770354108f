package dev.ordo.storage.journal;

import dev.ordo.storage.RecentBytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the journal's changes add up to for one group, and which files that rests on. Its lock never spans I/O. */
final class GroupState {
    /** One entry's place on disk. */
    record Stored(long replica, long index, long location, int size) {}

    private static final long UNKNOWN = -1;

    private final long replica;

    /** Starts before the first index while truncated entries are still on disk. */
    private EntryIndex entries = new EntryIndex();

    /** The entries that a truncation past the end left behind. They cannot share an array with those after the gap. */
    private EntryIndex overtaken = new EntryIndex();

    private volatile long firstIndex = 1;
    private volatile long lastIndex;
    private volatile Vote vote = Vote.NONE;
    private volatile boolean removed;
    private volatile boolean keepRecent;

    // Where the changes are that must be written again before their file is recycled.
    private long firstIndexLocation = Location.NONE;
    private long voteLocation = Location.NONE;
    private long removalLocation = Location.NONE;

    /** The lowest location of a live entry. Not always the first entry's, which may have been copied forward. */
    private long oldestLocation = Long.MAX_VALUE;

    GroupState(long replica) {
        this.replica = replica;
    }

    long replica() {
        return replica;
    }

    long firstIndex() {
        return firstIndex;
    }

    long lastIndex() {
        return lastIndex;
    }

    Vote vote() {
        return vote;
    }

    boolean isRemoved() {
        return removed;
    }

    boolean keepsRecent() {
        return keepRecent;
    }

    void keepRecent(boolean keep) {
        keepRecent = keep;
    }

    /** Applies a durable change. Called in the order of the journal. */
    synchronized void apply(Change change, long location) {
        if (removed && change.type() != Change.Type.REMOVAL) {
            return;
        }
        switch (change.type()) {
            case ENTRY -> {
                oldestLocation = change.index() <= lastIndex ? UNKNOWN : Math.min(oldestLocation, location);
                entries.put(change, location);
            }
            case VOTE -> {
                vote = change.asVote();
                voteLocation = location;
            }
            case FIRST_INDEX -> {
                if (change.index() > entries.end() && entries.start() < entries.end()) {
                    overtaken = entries;
                    entries = new EntryIndex();
                }
                startAt(change.index(), location);
            }
            case LAST_INDEX -> {
                entries.dropFrom(change.index() + 1);
                oldestLocation = UNKNOWN;
            }
            case RESET -> clear(change.index(), location);
            case REMOVAL -> {
                clear(1, Location.NONE);
                vote = Vote.NONE;
                voteLocation = Location.NONE;
                removalLocation = location;
                removed = true;
            }
        }
        lastIndex = (entries.start() == entries.end() ? firstIndex : Math.max(firstIndex, entries.end())) - 1;
    }

    private void clear(long nextIndex, long location) {
        entries = new EntryIndex();
        overtaken = new EntryIndex();
        startAt(nextIndex, location);
    }

    private void startAt(long index, long location) {
        firstIndex = index;
        firstIndexLocation = location;
        oldestLocation = UNKNOWN;
    }

    synchronized long term(long index) {
        EntryIndex run = runOf(index);
        return run == null ? 0 : run.term(index);
    }

    synchronized byte kind(long index) {
        EntryIndex run = runOf(index);
        return run == null ? 0 : run.kind(index);
    }

    synchronized long ticket(long index) {
        EntryIndex run = runOf(index);
        return run == null ? RecentBytes.NO_TICKET : run.ticket(index);
    }

    synchronized void setTicket(long index, long ticket) {
        if (entries.has(index)) {
            entries.setTicket(index, ticket);
        }
    }

    synchronized @Nullable Stored find(long index) {
        EntryIndex run = runOf(index);
        return run == null ? null : new Stored(replica, index, run.location(index), run.size(index));
    }

    private @Nullable EntryIndex runOf(long index) {
        if (entries.has(index)) {
            return entries;
        }
        return overtaken.has(index) ? overtaken : null;
    }

    /** Whether a replay found every entry from the first to the last. */
    synchronized boolean isComplete() {
        for (long index = firstIndex; index <= lastIndex; index++) {
            if (!entries.has(index)) {
                return false;
            }
        }
        return true;
    }

    /** Whether a live entry is in the file of this turn, or in an older one. */
    synchronized boolean holds(long turn) {
        if (oldestLocation == UNKNOWN) {
            oldestLocation = Long.MAX_VALUE;
            for (long index = firstIndex; index <= lastIndex; index++) {
                oldestLocation = Math.min(oldestLocation, entries.location(index));
            }
        }
        return oldestLocation != Long.MAX_VALUE && Location.turn(oldestLocation) <= turn;
    }

    /** The bytes of the live entries in files up to this turn. */
    synchronized long bytesHeld(long turn) {
        long bytes = 0;
        if (holds(turn)) {
            for (long index = firstIndex; index <= lastIndex; index++) {
                bytes += Location.turn(entries.location(index)) <= turn ? entries.size(index) : 0;
            }
        }
        return bytes;
    }

    /** The live entries in files up to this turn. */
    synchronized List<Stored> entriesHeld(long turn) {
        List<Stored> held = new ArrayList<>();
        if (holds(turn)) {
            for (long index = firstIndex; index <= lastIndex; index++) {
                if (Location.turn(entries.location(index)) <= turn) {
                    held.add(new Stored(replica, index, entries.location(index), entries.size(index)));
                }
            }
        }
        return held;
    }

    synchronized boolean isLive(Stored entry) {
        return entry.index() >= firstIndex && entry.equals(find(entry.index()));
    }

    /** Adds changes that say again what, apart from entries, would be lost with the files up to this turn. */
    synchronized void restate(long turn, List<Change> changes) {
        if (isUpTo(turn, firstIndexLocation)) {
            changes.add(Change.marker(Change.Type.FIRST_INDEX, replica, firstIndex));
        }
        if (isUpTo(turn, voteLocation)) {
            changes.add(Change.vote(replica, vote));
        }
        if (isUpTo(turn, removalLocation)) {
            changes.add(Change.marker(Change.Type.REMOVAL, replica, 0));
        }
    }

    private static boolean isUpTo(long turn, long location) {
        return location != Location.NONE && Location.turn(location) <= turn;
    }

    /** Frees the memory of truncated entries whose files, those up to this turn, are gone. */
    synchronized void forgetTruncated(long turn) {
        forgetTruncated(entries, turn);
        forgetTruncated(overtaken, turn);
    }

    private void forgetTruncated(EntryIndex run, long turn) {
        long index = run.start();
        while (index < Math.min(firstIndex, run.end()) && Location.turn(run.location(index)) <= turn) {
            index++;
        }
        run.dropBefore(index);
    }
}
