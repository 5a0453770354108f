package dev.ordo.storage.powercut;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.storage.Bytes;
import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.journal.GroupLog;
import dev.ordo.storage.journal.JournalEntry;
import dev.ordo.storage.journal.Vote;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.Mark;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.ShardLogOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** Uses storage in the order in which a Raft replica does. Entry {@code n} is the record at offset {@code n - 1}. */
final class Replica implements AutoCloseable {
    /** What a replica has promised to remember. */
    record State(long lastIndex, long checkpointed, long start, long term) {
        static final State NEW = new State(0, 0, 0, 0);

        /** Whether this is a state that a replica passes through on its way from one to another. */
        boolean isBetween(State one, State other) {
            return isBetween(lastIndex, one.lastIndex, other.lastIndex)
                    && isBetween(checkpointed, one.checkpointed, other.checkpointed)
                    && isBetween(start, one.start, other.start)
                    && isBetween(term, one.term, other.term);
        }

        private static boolean isBetween(long value, long one, long other) {
            return value >= Math.min(one, other) && value <= Math.max(one, other);
        }
    }

    private static final ShardLogOptions OPTIONS = new ShardLogOptions(32 << 10);

    private final long number;
    private final GroupLog entries;
    private final CheckpointFile checkpoint;
    private final ShardLog log;
    private long checkpointed;
    private long checkpointedStart;

    Replica(long number, Path folder, GroupLog entries) {
        this.number = number;
        this.entries = entries;
        checkpoint = new CheckpointFile(folder);
        log = ShardLog.open(
                folder, OPTIONS, new RecentBytes(0), checkpoint.load().orElse(null));
        checkpointed = log.nextOffset();
        checkpointedStart = log.startOffset();
    }

    State state() {
        return new State(
                Math.max(checkpointed, entries.lastIndex()),
                checkpointed,
                checkpointedStart,
                entries.vote().term());
    }

    long applied() {
        return log.nextOffset();
    }

    long start() {
        return log.startOffset();
    }

    /** Reads everything back: the log, what is staged, and the journal's entries, which must go on where the log ends. */
    void verify() {
        assertThat(entries.firstIndex()).as("first entry after the checkpoint").isLessThanOrEqualTo(checkpointed + 1);
        for (long index = entries.firstIndex(); index <= entries.lastIndex(); index++) {
            assertThat(entries.read(index)).as("entry %d", index).isEqualTo(data(index));
        }
        assertThat(log.read(start(), Integer.MAX_VALUE)).isEqualTo(records(applied()));
    }

    void verifyStaged() {
        long end = log.staging().nextOffset();
        log.adopt(end);
        assertThat(log.read(start(), Integer.MAX_VALUE)).isEqualTo(records(end));
    }

    void append(int count) {
        long next = entries.lastIndex() + 1;
        entries.append(LongStream.range(next, next + count)
                .mapToObj(index -> new JournalEntry(index, 1, (byte) 0, data(index)))
                .toList());
    }

    void vote(long term) {
        entries.saveVote(new Vote(term, "peer"));
    }

    void dropEntriesAfter(long index) {
        entries.truncateSuffix(index);
    }

    void applyThrough(long index) {
        while (applied() < index) {
            log.append(applied(), 1, entries.read(applied() + 1));
        }
    }

    void trim(long before) {
        log.trim(before);
    }

    /** Applying goes on between the mark and its force. */
    void checkpoint(long thenApplyThrough) {
        long marked = applied();
        Mark mark = log.mark();
        applyThrough(thenApplyThrough);
        store(mark);
        checkpointed = marked;
        dropCheckpointedEntries();
    }

    private void store(Mark mark) {
        byte[] manifest = mark.force();
        checkpoint.store(manifest);
        checkpointedStart = start();
        log.reclaim(manifest);
    }

    void dropCheckpointedEntries() {
        entries.truncatePrefix(checkpointed + 1);
    }

    void copyFromPeer(long startOffset, long endOffset) {
        for (long offset = log.staging().trim(startOffset); offset < endOffset; offset++) {
            log.staging().append(record(offset));
        }
        log.staging().force();
    }

    void install(long startOffset, long endOffset) {
        copyFromPeer(startOffset, endOffset);
        log.adopt(endOffset);
        store(log.mark());
        checkpointed = endOffset;
        entries.reset(endOffset + 1);
    }

    private List<Excerpt> records(long endOffset) {
        return LongStream.range(start(), endOffset).mapToObj(this::record).toList();
    }

    private Excerpt record(long offset) {
        return new Excerpt(offset, 1, offset, data(offset + 1));
    }

    private ByteBuffer data(long index) {
        Random random = new Random(number * 1_000_003 + index * 7919);
        return Bytes.payload(random, 1 + random.nextInt(random.nextInt(20) == 0 ? 160_000 : 5000));
    }

    @Override
    public void close() {
        log.close();
    }
}
