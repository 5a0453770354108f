package dev.ordo.broker;

import dev.ordo.broker.cluster.Census;
import dev.ordo.broker.cluster.Health;
import dev.ordo.broker.cluster.LocalReplicas;
import dev.ordo.broker.meters.Buckets;
import dev.ordo.broker.meters.ClusterMeters;
import dev.ordo.broker.meters.JvmMeters;
import dev.ordo.broker.meters.PeerMeters;
import dev.ordo.broker.meters.RaftEntries;
import dev.ordo.raft.DamagedPart;
import dev.ordo.raft.GroupSpec;
import dev.ordo.raft.RaftGroup;
import dev.ordo.raft.RaftHost;
import dev.ordo.raft.peer.PeerNetwork;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.File;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The meters of the JVM, the journal and the Raft groups. Shards and the front end keep their own. */
final class BrokerMeters implements RaftHost.Events {
    private final MeterRegistry registry;
    private final Consumer<Throwable> failed;
    private final Timer journalWrites;
    private final Counter journalBytes;
    private final Counter copiedRecords;
    private final Counter elections;
    private final Counter truncations;
    private final RaftEntries entries;

    /** Make it before any other meter of the registry, which it configures. */
    BrokerMeters(MeterRegistry registry, Consumer<Throwable> failed) {
        this.registry = registry;
        this.failed = failed;
        registry.config().meterFilter(new Buckets());
        JvmMeters.register(registry);
        journalWrites = Timer.builder("ordo.journal.write")
                .description("A write to the journal, with its fsync")
                .register(registry);
        journalBytes = Counter.builder("ordo.journal.written")
                .description("Bytes written to the journal")
                .baseUnit("bytes")
                .register(registry);
        copiedRecords = Counter.builder("ordo.copied.records")
                .description("Records copied from a peer's shard log to catch up or to repair damage")
                .register(registry);
        truncations = Counter.builder("ordo.log.truncations")
                .description("Times that a replica on this broker dropped uncommitted entries for a new leader's")
                .register(registry);
        elections = Counter.builder("ordo.elections.won")
                .description("Times that a replica on this broker became its group's leader")
                .register(registry);
        entries = new RaftEntries(registry);
        // A counter that appears only with its first event has no rise for an alert to see.
        for (DamagedPart part : DamagedPart.values()) {
            damage(part);
            repairs(part);
        }
    }

    private Counter damage(DamagedPart part) {
        return counter("ordo.damage.found", "Damaged ranges of records, indexes and checkpoints found here", part);
    }

    private Counter repairs(DamagedPart part) {
        return counter(
                "ordo.damage.repaired", "Damaged ranges of records, indexes and checkpoints repaired here", part);
    }

    private Counter counter(String name, String description, DamagedPart part) {
        return Counter.builder(name)
                .description(description)
                .tag("part", part.name().toLowerCase(Locale.ROOT))
                .register(registry);
    }

    void watch(RaftHost host, LocalReplicas replicas) {
        Gauge.builder("ordo.journal.size", host::journalBytes)
                .description("Disk space that the journal takes")
                .baseUnit("bytes")
                .register(registry);
        Gauge.builder(
                        "ordo.log.size",
                        () -> replicas.groups()
                                .mapToLong(group -> group.log().bytes())
                                .sum())
                .description("Disk space that the records of all replicas on this broker take")
                .baseUnit("bytes")
                .register(registry);
        Gauge.builder(
                        "ordo.logs.awaiting.reclaim",
                        () -> replicas.groups()
                                .filter(group -> group.log().awaitsReclaim())
                                .count())
                .description("Replicas on this broker whose trimmed records still take disk space")
                .register(registry);
        Gauge.builder("ordo.replicas", () -> replicas.groups().count())
                .description("Raft groups with a replica on this broker, the metadata's included")
                .register(registry);
        Gauge.builder(
                        "ordo.leaders",
                        () -> replicas.groups().filter(RaftGroup::isLeader).count())
                .description("Raft groups that this broker leads")
                .register(registry);
        Gauge.builder(
                        "ordo.damage.lost.ranges",
                        () -> replicas.groups()
                                .mapToInt(group -> group.lostRanges().size())
                                .sum())
                .description("Damaged ranges of records here of which no replica has a good copy")
                .register(registry);
        Gauge.builder("ordo.damage.closed.replicas", host::replicasAwaitingRepair)
                .description("Replicas here that stay closed until a peer supplies a checkpoint")
                .register(registry);
    }

    void watch(BrokerConfig config, String version, PeerNetwork network, Census census, Health health) {
        ClusterMeters.register(health, registry);
        PeerMeters.register(network.traffic(), registry);
        Gauge.builder("ordo.broker.info", () -> 1)
                .description("Which broker this is")
                .tags("broker", Integer.toString(config.id()), "rack", config.rack(), "version", version)
                .register(registry);
        Gauge.builder("ordo.idempotency.keys", census::keysHeld)
                .description("Idempotency keys that the replicas on this broker hold")
                .register(registry);
        Gauge.builder("ordo.disk.low", () -> health.isLowOnDisk() ? 1 : 0)
                .description("1 while this broker has too little disk space to take records")
                .register(registry);
        File data = config.data().toFile();
        Gauge.builder("ordo.disk.free", data::getUsableSpace)
                .description("Free space of the data directory's file system")
                .baseUnit("bytes")
                .register(registry);
        Gauge.builder("ordo.disk.size", data::getTotalSpace)
                .description("Size of the data directory's file system")
                .baseUnit("bytes")
                .register(registry);
    }

    @Override
    public void failed(Throwable cause) {
        failed.accept(cause);
    }

    @Override
    public void journalWritten(int bytes, long nanos) {
        journalWrites.record(nanos, TimeUnit.NANOSECONDS);
        journalBytes.increment(bytes);
    }

    @Override
    public void committed(GroupSpec group) {
        entries.count(group);
    }

    @Override
    public void copied(long records) {
        copiedRecords.increment((double) records);
    }

    @Override
    public void becameLeader() {
        elections.increment();
    }

    @Override
    public void damageFound(DamagedPart part) {
        damage(part).increment();
    }

    @Override
    public void repaired(DamagedPart part) {
        repairs(part).increment();
    }

    @Override
    public void truncated() {
        truncations.increment();
    }
}
