package dev.ordo.raft;

import com.alipay.sofa.jraft.JRaftServiceFactory;
import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.entity.codec.LogEntryCodecFactory;
import com.alipay.sofa.jraft.entity.codec.v2.LogEntryV2CodecFactory;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.RaftOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import com.alipay.sofa.jraft.util.Endpoint;
import dev.ordo.raft.peer.PeerNetwork;
import dev.ordo.storage.file.Linux;
import dev.ordo.storage.journal.GroupLog;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;

/** How a JRaft node is set up. It is also the one object that reaches the node's {@link Outbound}. */
final class NodeSettings extends NodeOptions {
    /** The parts of JRaft that Ordo replaces. */
    record Storage(LogStorage entries, RaftMetaStorage votes, SnapshotStorage checkpoints)
            implements JRaftServiceFactory {
        @Override
        public LogStorage createLogStorage(String uri, RaftOptions options) {
            return entries;
        }

        @Override
        public RaftMetaStorage createRaftMetaStorage(String uri, RaftOptions options) {
            return votes;
        }

        @Override
        public SnapshotStorage createSnapshotStorage(NodeOptions options) {
            return checkpoints;
        }

        /** Only handed to our log storage, which ignores it. */
        @Override
        public LogEntryCodecFactory createLogEntryCodecFactory() {
            return LogEntryV2CodecFactory.getInstance();
        }
    }

    final PeerNetwork network;
    final EntriesInFlight inFlight;

    @SuppressWarnings("NullAway.Init") // Set while the node starts.
    ReplicatorGroup replicators;

    /** Whether to send a broker no records for now, because it has no space for them. */
    IntPredicate isSpared = broker -> false;

    /** Whether a change of voters has been asked for, and has not ended. */
    BooleanSupplier isChangingVoters = () -> false;

    final Map<Endpoint, FollowerFeed> feeds = new ConcurrentHashMap<>();

    private final GroupLog log;

    NodeSettings(GroupSpec spec, Storage storage, GroupLog log, PeerNetwork network, EntriesInFlight inFlight) {
        this.network = network;
        this.inFlight = inFlight;
        this.log = log;
        setServiceFactory(storage);
        setInitialConf(spec.initialLineup().configuration());
        // The heartbeat interval is fixed by this first value, whatever ElectionPacer sets later.
        setElectionTimeoutMs(spec.pace().electionTimeoutMillis);
        // Without a URI JRaft takes no snapshots; without an interval it takes them only when we ask.
        setSnapshotUri("checkpoint");
        setSnapshotIntervalSecs(0);
        setRpcDefaultTimeout(20_000);
        setRpcProcessorThreadPoolSize(1);
        setDisableCli(true);
        // How far behind a new member may be when it gets its vote. The default can be gigabytes.
        setCatchupMargin(Followers.IN_STEP_ENTRIES);
        setRaftOptions(new Limits());
    }

    long lastIndex() {
        return log.lastIndex();
    }

    /** Readies the process for JRaft, which reads system properties once, as its classes load. */
    static void prepareJvm() {
        // These two pools have no queue, and a task that they reject ends a follower's heartbeats for good.
        System.setProperty("jraft.rpc.closure.threadpool.size.max", "100000");
        System.setProperty("jraft.internal.closure.threadpool.size.max", "100000");
        // Spare send buffers are up to 4 MiB each, and every worker that has ever sent would keep its own.
        System.setProperty("jraft.max_collector_size_per_thread", "0");
        System.setProperty("jraft.append.entries.threads.send", "1");
        Linux.expectThreads(8_192); // Each group has five.
    }

    /** Whether a follower that needs this entry next can be served without reading the disk. */
    boolean isAtHand(long index) {
        return index > log.lastIndex() || log.inMemory(index);
    }

    private final class Limits extends RaftOptions {
        Limits() {
            // The default rings cost 3 MB a group. Proposals and read barriers are merged before they get here.
            setDisruptorBufferSize(256);
            setMaxAppendBufferSize(4 << 20);
            // JRaft starts an idle thread that wakes this often, for good. ElectionPacer lowers the value at once.
            setMaxElectionDelayMs(60_000);
            setDisruptorPublishEventWaitTimeoutSecs(3_600);
        }

        @Override
        public int getMaxReplicatorInflightMsgs() {
            return inFlight.isCongested() ? 2 : 8;
        }

        @Override
        public int getMaxBodySize() {
            return inFlight.isCongested() ? 32 << 10 : 256 << 10;
        }
    }
}
