package dev.ordo.raft;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.conf.ConfigurationEntry;
import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import dev.ordo.raft.peer.RefillNeededException;
import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.journal.GroupLog;
import dev.ordo.storage.journal.JournalEntry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A group's Raft log, in the broker's journal. Writes come from the group's disk thread, and are durable on return. */
final class JournalEntries implements LogStorage {
    /** Hears of what the broker counts, or must act on. */
    interface Owner {
        void truncated();

        void failed(Throwable cause);
    }

    static final byte DATA = 1;
    private static final byte CONFIGURATION = 2;

    private final GroupLog log;
    private final Owner owner;
    private final ApplyBacklog.Share backlog;

    /** An idle group's last entry is often its leader's configuration, which JRaft then gets at every heartbeat. */
    private volatile @Nullable LogEntry latestConfiguration;

    JournalEntries(GroupLog log, ApplyBacklog.Share backlog, Owner owner) {
        this.owner = owner;
        this.log = log;
        this.backlog = backlog;
    }

    static RefillNeededException damaged(DamagedDataException cause) {
        return new RefillNeededException(String.valueOf(cause.getMessage()), cause);
    }

    @Override
    public boolean init(LogStorageOptions options) {
        for (long index = log.firstIndex(); index <= log.lastIndex(); index++) {
            if (log.kind(index) == CONFIGURATION) {
                LogEntry entry = configuration(index, log.term(index));
                latestConfiguration = entry;
                Configuration old = entry.getOldPeers() == null
                        ? new Configuration()
                        : new Configuration(entry.getOldPeers(), entry.getOldLearners());
                options.getConfigurationManager()
                        .add(new ConfigurationEntry(
                                entry.getId(), new Configuration(entry.getPeers(), entry.getLearners()), old));
            }
        }
        return true;
    }

    @Override
    public long getFirstLogIndex() {
        return log.firstIndex();
    }

    @Override
    public long getLastLogIndex() {
        return log.lastIndex();
    }

    @Override
    public @Nullable LogEntry getEntry(long index) {
        long term = log.term(index);
        if (term == 0) {
            return null;
        }
        return log.kind(index) == CONFIGURATION ? configuration(index, term) : new LazyEntry(index, term);
    }

    @Override
    @SuppressWarnings("deprecation") // JRaft's interface still requires it.
    public long getTerm(long index) {
        return log.term(index);
    }

    @Override
    public boolean appendEntry(LogEntry entry) {
        return appendEntries(List.of(entry)) == 1;
    }

    @Override
    public int appendEntries(List<LogEntry> entries) {
        List<JournalEntry> records = new ArrayList<>(entries.size());
        long bytes = 0;
        for (LogEntry entry : entries) {
            LogId id = entry.getId();
            // Followers can commit an entry, and a checkpoint cover it, before its leader gets to write it.
            if (id.getIndex() >= log.firstIndex()) {
                records.add(
                        entry.getType() == EntryType.ENTRY_TYPE_CONFIGURATION
                                ? new JournalEntry(
                                        id.getIndex(),
                                        id.getTerm(),
                                        CONFIGURATION,
                                        ByteBuffer.wrap(Members.of(entry).encode()))
                                : new JournalEntry(id.getIndex(), id.getTerm(), DATA, entry.getData()));
                bytes += entry.getData().remaining();
                if (entry.getType() == EntryType.ENTRY_TYPE_CONFIGURATION) {
                    latestConfiguration = entry;
                }
            }
        }
        if (!records.isEmpty()) {
            log.append(records);
        }
        backlog.appended(bytes);
        return entries.size();
    }

    @Override
    public boolean truncatePrefix(long firstIndexKept) {
        if (firstIndexKept > log.firstIndex()) {
            log.truncatePrefix(firstIndexKept);
        }
        return true;
    }

    @Override
    public boolean truncateSuffix(long lastIndexKept) {
        log.truncateSuffix(lastIndexKept);
        owner.truncated();
        return true;
    }

    @Override
    public boolean reset(long nextLogIndex) {
        log.reset(nextLogIndex);
        return true;
    }

    @Override
    public void shutdown() {}

    private LogEntry configuration(long index, long term) {
        LogId id = new LogId(index, term);
        LogEntry latest = latestConfiguration;
        if (latest != null && latest.getId().equals(id)) {
            return latest;
        }
        LogEntry entry = new LogEntry(EntryType.ENTRY_TYPE_CONFIGURATION);
        entry.setId(id);
        Members.decode(read(index)).copyTo(entry);
        return entry;
    }

    private ByteBuffer read(long index) {
        ByteBuffer data;
        try {
            data = log.read(index);
        } catch (DamagedDataException e) {
            RefillNeededException rot = damaged(e);
            owner.failed(rot);
            throw rot;
        }
        if (data == null) {
            throw new IllegalStateException("The journal no longer holds entry " + index);
        }
        return data;
    }

    /** JRaft gets an entry just to learn its term, at every heartbeat. That must not read the disk. */
    private final class LazyEntry extends LogEntry {
        private @Nullable ByteBuffer loaded;

        LazyEntry(long index, long term) {
            super(EntryType.ENTRY_TYPE_DATA);
            setId(new LogId(index, term));
        }

        @Override
        public ByteBuffer getData() {
            if (loaded == null) {
                loaded = read(getId().getIndex());
            }
            return loaded;
        }
    }
}
