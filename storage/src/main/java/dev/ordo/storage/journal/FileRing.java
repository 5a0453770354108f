package dev.ordo.storage.journal;

import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.OutOfSpaceException;
import dev.ordo.storage.file.Room;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The journal's files as they go round: spare, in use, spare again. A released file stays readable until it is taken
 * again, and the one that has been spare the longest is taken first.
 */
final class FileRing {
    /** The first file is small, so that a new broker starts fast and an idle one stays small. */
    private static final int FIRST_FILE_BYTES = 4 << 20;

    /** The size of a file that is made although the disk is nearly full. */
    private static final int STOPGAP_BYTES = 1 << 20;

    private static final int SPARES = 2;

    /** A file during one use. A file that has not been used since the journal was opened has turn 0. */
    record Use(JournalFile file, long turn, long firstSequence, long bytes) {}

    private final FileList list;
    private final JournalOptions options;
    private final Map<Long, JournalFile> readable = new ConcurrentHashMap<>();

    /** Held while a spare is made, so that a writer who finds none waits for that one rather than make a second. */
    private final Object preparing = new Object();

    // Guarded by this, which is never held across I/O. Both are oldest first.
    private final Deque<Use> inUse = new ArrayDeque<>();
    private final Deque<Use> spares = new ArrayDeque<>();
    private long lastTurn;

    private volatile long bytesInUse;
    private volatile long lastTurnGone;

    FileRing(FileList list, JournalOptions options) {
        this.list = list;
        this.options = options;
    }

    void addSpare(JournalFile file) {
        Use unused = new Use(file, 0, 0, file.length());
        synchronized (this) {
            spares.addFirst(unused); // Nobody can be reading it, so it goes before those that were released.
        }
    }

    /** Makes a file the newest in use. */
    synchronized Use use(JournalFile file, long firstSequence, long bytes) {
        Use use = new Use(file, ++lastTurn, firstSequence, bytes);
        inUse.add(use);
        readable.put(use.turn(), file);
        bytesInUse += bytes;
        return use;
    }

    /** Puts a spare to use for frames from this one on. Prepares one if the housekeeper has not kept up. */
    Use advance(Frame first) {
        Use spare = pollSpare();
        while (spare == null) {
            requireSpare();
            spare = pollSpare();
        }
        if (first.paddedBytes() > spare.bytes()) {
            // Ahead of the frame, whose own write could not be repeated if it found the disk full.
            spare.file().zero((int) spare.bytes(), first.paddedBytes(), Room.Claim.RECORDS);
        }
        return use(spare.file(), first.sequence(), Math.max(spare.bytes(), first.paddedBytes()));
    }

    private synchronized @Nullable Use pollSpare() {
        return spares.isEmpty() ? null : takeSpare();
    }

    private synchronized Use takeSpare() {
        Use spare = spares.remove();
        readable.remove(spare.turn());
        lastTurnGone = Math.max(lastTurnGone, spare.turn());
        return spare;
    }

    /** Makes spares of the files up to a turn. A durable frame must already say that no replay needs them. */
    synchronized void release(long turn) {
        while (inUse.element().turn() <= turn) {
            bytesInUse -= inUse.element().bytes();
            spares.add(inUse.remove());
        }
    }

    /** Prepares one more spare if they are short, and says whether it did. */
    boolean replenish(int newestFilePosition) {
        int files = inUse().size();
        boolean barelyUsed = files <= 1 && newestFilePosition < firstFileBytes() / 4;
        return !barelyUsed && prepareSpare(Math.min(files, SPARES));
    }

    /** Makes sure of one spare: a small one if the disk is nearly full, for which it waits if it must. */
    void requireSpare() {
        synchronized (preparing) {
            if (!prepareSpare(1) && !hasSpare()) {
                addSpare(list.create((int) Math.min(STOPGAP_BYTES, options.fileBytes()), Room.Claim.BOOKKEEPING));
            }
        }
    }

    /** Prepares one spare if there are fewer than wanted and the disk has room, and says whether it did. */
    private boolean prepareSpare(int wanted) {
        if (!canGrow()) {
            return false;
        }
        synchronized (preparing) {
            int bytes;
            synchronized (this) {
                if (spares.size() >= wanted) {
                    return false;
                }
                bytes = lastTurn == 0 && spares.isEmpty() ? firstFileBytes() : (int) options.fileBytes();
            }
            try {
                addSpare(list.create(bytes, Room.Claim.OPTIONAL));
                return true;
            } catch (OutOfSpaceException e) {
                return false;
            }
        }
    }

    /** Whether the disk has room for another file. If not, the journal makes do with those that it has. */
    boolean canGrow() {
        return Room.canSpare(list.directory(), options.fileBytes());
    }

    private synchronized boolean hasSpare() {
        return !spares.isEmpty();
    }

    /** Whether the next file has to come from reclaiming an older one. */
    boolean dependsOnReclaiming() {
        if (canGrow()) {
            return false;
        }
        synchronized (this) {
            return spares.isEmpty() && inUse.size() > 1;
        }
    }

    /** The bytes that can be written without a new file. */
    synchronized long bytesLeft(int newestFilePosition) {
        return inUse.getLast().bytes() - newestFilePosition + bytesOnDisk() - bytesInUse;
    }

    private int firstFileBytes() {
        return (int) Math.min(FIRST_FILE_BYTES, options.fileBytes());
    }

    /** Deletes the spares that a burst left beyond the budget, or that a nearly full disk cannot afford. */
    void shrink() {
        for (Use surplus = takeSurplus(); surplus != null; surplus = takeSurplus()) {
            list.delete(surplus.file());
        }
    }

    private synchronized @Nullable Use takeSurplus() {
        if (spares.isEmpty()) {
            return null;
        }
        boolean tooMany = Room.isLowAt(list.directory())
                ? spares.size() > 1
                : spares.size() > SPARES && bytesOnDisk() > options.budgetBytes();
        long bytes = spares.element().bytes();
        boolean oddSize =
                bytes < firstFileBytes() || bytes > Math.max(2 * options.fileBytes(), options.budgetBytes() / 4);
        return tooMany || (oddSize && canGrow()) ? takeSpare() : null;
    }

    synchronized List<Use> inUse() {
        return List.copyOf(inUse);
    }

    long bytesInUse() {
        return bytesInUse;
    }

    synchronized long bytesOnDisk() {
        return bytesInUse + spares.stream().mapToLong(Use::bytes).sum();
    }

    /** The files up to this turn were overwritten or deleted. */
    long lastTurnGone() {
        return lastTurnGone;
    }

    /** Reads an entry back and verifies it; null if its file was recycled, before the read or during it. */
    @Nullable
    Change read(GroupState.Stored entry) {
        long turn = Location.turn(entry.location());
        int position = Location.position(entry.location());
        JournalFile file = readable.get(turn);
        if (file == null) {
            return null;
        }
        try {
            ByteBuffer bytes = Disk.call(file.path(), () -> {
                try {
                    return Disk.read(file.path(), position, entry.size());
                } catch (IOException e) {
                    throw Disk.damageUnlessUnopened(file.path(), e);
                }
            });
            if (!readable.containsKey(turn)) {
                return null;
            }
            Change change = Change.parse(bytes);
            if (change == null || change.replica() != entry.replica() || change.index() != entry.index()) {
                throw FileList.damage("the entry at byte " + position + " of " + file.path() + " fails its checksum");
            }
            return change;
        } catch (UncheckedIOException e) {
            if (readable.containsKey(turn)) {
                throw e;
            }
            return null;
        }
    }
}
