package dev.ordo.storage.journal;

import static java.util.Objects.requireNonNull;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.Finding;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The journal of a stopped broker. It judges damage as {@link Recovery} does, but changes no file, and goes on past the
 * first damage to find the rest.
 */
public final class JournalInspection {
    private record Write(Frame frame, JournalFile file, int position) {}

    private final Path directory;
    private final List<Finding> findings = new ArrayList<>();
    private final Groups groups = new Groups();
    private final NavigableMap<Long, Write> intact = new TreeMap<>();

    /** The highest sequence number of any header, whether or not the rest of its frame is intact. */
    private long newestBegun;

    private long salt;

    /** Reads all of it. The lack of any journal is damage only if one is expected. */
    public JournalInspection(Path directory, boolean expected) {
        this.directory = directory;
        for (JournalFile file : listedFiles(expected)) {
            if (file.length() < file.preparedBytes()) {
                findings.add(new Finding(file.path(), null, "missing or cut short"));
            }
            if (file.length() > 0) {
                Disk.run(file.path(), () -> scan(file));
            }
        }
        long oldestNeeded =
                intact.isEmpty() ? 1 : intact.lastEntry().getValue().frame().oldestNeeded();
        intact.headMap(oldestNeeded).clear();
        findLostWrites(oldestNeeded);
        if (findings.isEmpty()) {
            intact.values().forEach(write -> Disk.run(write.file().path(), () -> replay(write)));
            groups.all().stream()
                    .filter(group -> !group.isComplete())
                    .forEach(group -> findings.add(
                            new Finding(directory, null, "entries of replica " + group.replica() + " are missing")));
        }
    }

    public List<Finding> findings() {
        return List.copyOf(findings);
    }

    /** Of the frames that a replay needs. */
    public long bytes() {
        return intact.values().stream()
                .mapToLong(write -> write.frame().paddedBytes())
                .sum();
    }

    /** The replicas that have ever written here and were not removed. None if there are findings. */
    public List<Long> replicas() {
        return groups.all().stream()
                .filter(group -> !group.isRemoved())
                .map(GroupState::replica)
                .sorted()
                .toList();
    }

    public boolean isRemoved(long replica) {
        return groups.isRemoved(replica);
    }

    /** As {@link GroupLog#firstIndex}, if there are no findings. */
    public long firstIndex(long replica) {
        return groups.get(replica).firstIndex();
    }

    /** As {@link GroupLog#lastIndex}, if there are no findings. */
    public long lastIndex(long replica) {
        return groups.get(replica).lastIndex();
    }

    /** As {@link GroupLog#term}, if there are no findings. */
    public long term(long replica, long index) {
        return groups.get(replica).term(index);
    }

    /** Reads an entry from the first index to the last. */
    public JournalEntry entry(long replica, long index) {
        GroupState.Stored stored = requireNonNull(groups.get(replica).find(index));
        Path file =
                JournalFile.in(directory, Location.turn(stored.location()), 0).path();
        int position = Location.position(stored.location());
        Change change = Change.parse(Disk.call(file, () -> Disk.read(file, position, stored.size())));
        if (change == null) {
            throw FileList.damage("the entry at byte " + position + " of " + file + " fails its checksum");
        }
        return new JournalEntry(index, change.term(), change.kind(), change.data());
    }

    private List<JournalFile> listedFiles(boolean expected) {
        Path list = Listing.fileIn(directory).path();
        try {
            Listing listing = Listing.load(directory).orElse(null);
            if (listing != null) {
                salt = listing.salt();
                return listing.files();
            }
            if (expected || Disk.list(directory).stream().anyMatch(name -> name.endsWith(JournalFile.SUFFIX))) {
                findings.add(new Finding(list, null, "missing"));
            }
        } catch (DamagedDataException e) {
            findings.add(Finding.failsChecksum(list));
        }
        return List.of();
    }

    private void scan(JournalFile file) throws IOException {
        try (FrameReader reader = new FrameReader(file, salt)) {
            long length = file.length();
            for (int position = 0; position < length; ) {
                Frame frame = reader.header(position);
                newestBegun = Math.max(newestBegun, frame == null ? 0 : frame.sequence());
                if (frame != null && reader.changes(frame, position) != null) {
                    intact.put(frame.sequence(), new Write(frame, file, position));
                    position += frame.paddedBytes();
                } else {
                    position += Frame.BLOCK;
                }
            }
        }
    }

    /** The newest write may be torn, which is no damage. Every one before it was complete once. */
    private void findLostWrites(long oldestNeeded) {
        for (long sequence = oldestNeeded; sequence < newestBegun; sequence++) {
            if (!intact.containsKey(sequence)) {
                var later = intact.ceilingEntry(sequence);
                long end = later == null ? newestBegun : later.getKey();
                String what = end - sequence == 1
                        ? "write %d is unreadable".formatted(sequence)
                        : "writes %d to %d are unreadable".formatted(sequence, end - 1);
                Write before = intact.get(sequence - 1);
                if (later != null && later.getValue().position() > 0) {
                    Write after = later.getValue();
                    findings.add(new Finding(after.file().path(), null, what + ", before byte " + after.position()));
                } else if (before != null) {
                    int position = before.position() + before.frame().paddedBytes();
                    findings.add(new Finding(before.file().path(), null, what + ", from byte " + position));
                } else {
                    findings.add(new Finding(directory, null, what));
                }
                sequence = end;
            }
        }
    }

    private void replay(Write write) throws IOException {
        try (FrameReader reader = new FrameReader(write.file(), salt)) {
            List<Change> changes = reader.changes(write.frame(), write.position());
            if (changes != null) {
                // No file is recycled here, so its number serves as its turn.
                groups.apply(changes, Location.of(write.file().number(), write.position()));
            }
        }
    }
}
