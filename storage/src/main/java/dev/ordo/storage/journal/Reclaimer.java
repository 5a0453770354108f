package dev.ordo.storage.journal;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/**
 * Frees the journal's oldest files, on the housekeeper's thread.
 *
 * <p>A file is <i>overdue</i> once it and the newer ones exceed half the budget, and the groups with entries in it are
 * then asked for a checkpoint. The other half is their time to answer. Entries that stay are copied to the end. While
 * the disk has no room for another file, the budget is nothing: every file but the newest is overdue.
 */
final class Reclaimer {
    enum Outcome {
        /** Files were freed, and there may be more. */
        FREED,
        /** Nothing needs to be freed, or checkpoints still have time. */
        WAITING,
        /** The journal is mostly live entries, so copying them would gain nothing. */
        STUCK
    }

    private static final long GRACE_NANOS = SECONDS.toNanos(3);
    private static final int COPY_STEP_BYTES = 2 << 20;

    private final FileRing ring;
    private final Groups groups;
    private final GroupCommit commits;
    private final FrameWriter writer;
    private final JournalOptions options;
    private final CheckpointRequests requests;

    /** When the files up to each turn became overdue. */
    private final NavigableMap<Long, Long> overdueSince = new TreeMap<>();

    /** The bytes of votes, first indexes and removals that the last release had to write again. */
    private volatile long restatedBytes;

    Reclaimer(
            FileRing ring,
            Groups groups,
            GroupCommit commits,
            FrameWriter writer,
            JournalOptions options,
            LongConsumer checkpointNeeded) {
        this.ring = ring;
        this.groups = groups;
        this.commits = commits;
        this.writer = writer;
        this.options = options;
        this.requests = new CheckpointRequests(checkpointNeeded);
    }

    Outcome step(long nowNanos) {
        List<FileRing.Use> files = ring.inUse();
        if (files.size() < 2) {
            return Outcome.WAITING;
        }
        boolean canGrow = ring.canGrow();
        long budgetBytes = canGrow ? options.budgetBytes() : 0;
        askForCheckpoints(files, budgetBytes, nowNanos);
        int free = 0;
        long freeBytes = 0;
        while (free < files.size() - 1 && holders(files.get(free).turn()).isEmpty()) {
            freeBytes += files.get(free++).bytes();
        }
        // Restating could fill a file by itself, and releasing that at once would never end.
        if (freeBytes > 2 * restatedBytes) {
            releaseBefore(files.get(free));
            return Outcome.FREED;
        }
        FileRing.Use oldest = files.get(0);
        if (ring.bytesInUse() <= budgetBytes / 4 * 3) {
            return Outcome.WAITING;
        }
        // A few stragglers cost less to copy than to wait for.
        long held = bytesHeld(oldest.turn());
        boolean fits = canGrow || held <= ring.bytesLeft(writer.position()) / 2;
        boolean cheap = fits && ring.bytesInUse() > budgetBytes && held <= oldest.bytes() / 4;
        if (!cheap) {
            Map.Entry<Long, Long> overdue = overdueSince.ceilingEntry(oldest.turn());
            if (overdue == null || nowNanos - overdue.getValue() < GRACE_NANOS) {
                return Outcome.WAITING;
            }
            // Entries of just over half a file take a file each, so only a journal under half full is sure to shrink.
            long older = ring.bytesInUse() - files.get(files.size() - 1).bytes();
            if (!fits || bytesHeld(files.get(files.size() - 2).turn()) >= older / 2) {
                return Outcome.STUCK;
            }
        }
        copyEntriesForward(oldest.turn());
        releaseBefore(files.get(1));
        return Outcome.FREED;
    }

    private void askForCheckpoints(List<FileRing.Use> files, long budgetBytes, long nowNanos) {
        long overdueTurn = 0;
        long bytes = files.stream().mapToLong(FileRing.Use::bytes).sum();
        for (int i = 0; i < files.size() - 1 && bytes > budgetBytes / 2; i++) {
            overdueTurn = files.get(i).turn();
            bytes -= files.get(i).bytes();
        }
        overdueSince.putIfAbsent(overdueTurn, nowNanos);
        overdueSince.headMap(files.get(0).turn()).clear();
        requests.ask(holders(overdueTurn), nowNanos);
    }

    private List<GroupState> holders(long turn) {
        return groups.all().stream().filter(group -> group.holds(turn)).toList();
    }

    private long bytesHeld(long turn) {
        return groups.all().stream().mapToLong(group -> group.bytesHeld(turn)).sum();
    }

    private void copyEntriesForward(long turn) {
        Map<GroupState.Stored, Change> copies = new LinkedHashMap<>();
        long bytes = 0;
        for (GroupState group : groups.all()) {
            for (GroupState.Stored entry : group.entriesHeld(turn)) {
                // Only this thread releases files, so the entry's file is still there.
                copies.put(entry, Objects.requireNonNull(ring.read(entry)));
                bytes += entry.size();
                if (bytes >= COPY_STEP_BYTES) {
                    commitStillLive(copies);
                    bytes = 0;
                }
            }
        }
        commitStillLive(copies);
    }

    private void commitStillLive(Map<GroupState.Stored, Change> copies) {
        commits.commitCurrent(() -> copies.entrySet().stream()
                .filter(copy -> groups.get(copy.getKey().replica()).isLive(copy.getKey()))
                .map(Map.Entry::getValue)
                .toList());
        copies.clear();
    }

    /** Three steps, each durable before the next: save what is left, say that replay starts later, recycle. */
    private void releaseBefore(FileRing.Use kept) {
        long turn = kept.turn() - 1;
        commits.commitCurrent(() -> {
            List<Change> restated = new ArrayList<>();
            groups.all().forEach(group -> group.restate(turn, restated));
            restatedBytes = restated.stream().mapToLong(Change::size).sum();
            return restated;
        });
        writer.startReplayAt(kept.firstSequence());
        commits.commit(List.of());
        ring.release(turn);
    }
}
