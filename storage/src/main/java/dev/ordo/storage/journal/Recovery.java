package dev.ordo.storage.journal;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Room;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replays the journal when it is opened.
 *
 * <p>A frame is written only after the one before it was forced. So a bad frame with no newer one anywhere is a write
 * that a crash tore, which nobody was told of, and it is cut. A bad frame with a newer one was acknowledged and has
 * rotted: going on without it could lose a record or repeat a vote, so the journal is refused.
 */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    /** Where writing goes on. There is no file if the journal has no frame yet. */
    record End(FileRing.@Nullable Use file, int position, long nextSequence, long oldestNeeded, boolean sealed) {}

    private final FileList list;
    private final FileRing ring;
    private final Groups groups;

    private final NavigableMap<Long, JournalFile> byFirstSequence = new TreeMap<>();
    private End end = new End(null, 0, 1, 1, true);

    Recovery(FileList list, FileRing ring, Groups groups) {
        this.list = list;
        this.ring = ring;
        this.groups = groups;
    }

    End run() throws IOException {
        List<JournalFile> headless = new ArrayList<>();
        for (JournalFile file : list.files()) {
            try (FrameReader reader = open(file)) {
                Frame first = reader.header(0);
                if (first == null) {
                    headless.add(file);
                } else {
                    byFirstSequence.put(first.sequence(), file);
                }
            }
        }
        long oldestNeeded = findOldestNeeded();
        end = new End(null, 0, oldestNeeded, oldestNeeded, true);
        for (var file : byFirstSequence.tailMap(oldestNeeded).entrySet()) {
            if (file.getKey() != end.nextSequence()) {
                throw rot(file.getValue());
            }
            replay(file.getValue());
        }
        // Most are unused spares, but one could be the newest file with its first block lost.
        for (JournalFile file : headless) {
            refuseLaterFrames(file, 0);
        }
        FileRing.Use newest = end.file();
        if (newest != null) {
            refuseLaterFrames(newest.file(), end.position());
        }
        refuseMissingEntries();

        // Only now is anything changed: a journal that is refused stays as it was found.
        if (newest != null) {
            cutTornFrame(newest.file(), end.position());
        }
        List<JournalFile> inUse = ring.inUse().stream().map(FileRing.Use::file).toList();
        for (JournalFile file : list.files()) {
            // A killed process leaves frames, and cuts, that can be read but would not survive a power cut.
            Disk.force(file.path());
            if (!inUse.contains(file)) {
                cutTornFrame(file, 0);
                ring.addSpare(file);
            }
        }
        return end;
    }

    /** Asks the newest intact frame. Files before the one that it names may be half overwritten. */
    private long findOldestNeeded() throws IOException {
        for (var file : byFirstSequence.descendingMap().entrySet()) {
            try (FrameReader reader = open(file.getValue())) {
                NavigableMap<Integer, Frame> frames = new TreeMap<>();
                int position = 0;
                for (Frame frame = reader.header(0);
                        frame != null && frame.sequence() == file.getKey() + frames.size();
                        frame = reader.header(position)) {
                    frames.put(position, frame);
                    position += frame.paddedBytes();
                }
                for (var frame : frames.descendingMap().entrySet()) {
                    if (reader.changes(frame.getValue(), frame.getKey()) != null) {
                        return frame.getValue().oldestNeeded();
                    }
                }
            }
        }
        return 1;
    }

    private void replay(JournalFile file) throws IOException {
        try (FrameReader reader = open(file)) {
            FileRing.Use use = null;
            int position = 0;
            for (Frame frame = reader.header(0);
                    frame != null && frame.sequence() == end.nextSequence();
                    frame = reader.header(position)) {
                List<Change> changes = reader.changes(frame, position);
                if (changes == null) {
                    break;
                }
                if (use == null) {
                    use = ring.use(file, frame.sequence(), file.length());
                }
                groups.apply(changes, Location.of(use.turn(), position));
                position += frame.paddedBytes();
                end = new End(use, position, frame.sequence() + 1, end.oldestNeeded(), changes.isEmpty());
            }
            if (use == null) {
                refuseLaterFrames(file, 0);
            }
        }
    }

    private void refuseLaterFrames(JournalFile file, int from) throws IOException {
        try (FrameReader reader = open(file)) {
            if (reader.hasFrameAfter(end.nextSequence(), from)) {
                throw rot(file);
            }
        }
    }

    private DamagedDataException rot(JournalFile withLaterFrame) {
        return FileList.damage(
                "write " + end.nextSequence() + " is unreadable, though later ones are in " + withLaterFrame.path());
    }

    private void refuseMissingEntries() {
        for (GroupState group : groups.all()) {
            if (!group.isComplete()) {
                throw FileList.damage("entries of replica " + group.replica() + " are missing");
            }
        }
    }

    /** Erases the header, or it would compete with the next frame, which gets the same sequence number. */
    private void cutTornFrame(JournalFile file, int position) throws IOException {
        try (FrameReader reader = open(file)) {
            Frame torn = reader.header(position);
            if (torn != null && torn.sequence() == end.nextSequence()) {
                LOG.warn("Cut a write that a crash left unfinished, at byte {} of {}", position, file.path());
                file.zero(position, position + Frame.BLOCK, Room.Claim.BOOKKEEPING);
            }
        }
    }

    private FrameReader open(JournalFile file) throws IOException {
        return new FrameReader(file, list.salt());
    }
}
