package dev.ordo.ops.faults.cluster;

import static java.util.stream.Collectors.joining;

import dev.ordo.broker.process.ChildJvm;
import dev.ordo.client.Ordo;
import dev.ordo.client.Setting;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.faults.client.Clients;
import dev.ordo.ops.faults.client.Http;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.network.Network;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.protocol.ClusterStatus;
import dev.ordo.protocol.Json;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.TopicDescription;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Brokers that reach each other, and are reached by clients, only through a {@link Network}. */
public final class Cluster implements AutoCloseable {
    private static final int SIZE = 3;
    /**
     * By broker. All are small, so that checkpoints and recycling never cease. A leader with the smallest brings a
     * follower back by a range copy, and one with the largest mostly by cutting and extending its Raft log.
     */
    private static final List<String> JOURNALS = List.of("4MiB", "16MiB", "40MiB");

    private static final List<String> SETTINGS = List.of("--segment-bytes=512KiB", "--scrub-interval=2s");
    /** These processes live for seconds, and would spend most of them in the optimizing compiler. */
    private static final List<String> JVM_FLAGS = List.of("-XX:TieredStopAtLevel=1");

    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Path home;
    private final Hardware hardware;
    private final List<String> jvmFlags;
    private final History history;
    private final Network network;
    private final BrokerLog log;
    private final Http http = new Http();
    private final List<BrokerProcess> brokers = new ArrayList<>();
    private final Map<String, UUID> topicIds = new HashMap<>();
    private final List<String> urls = new ArrayList<>();
    private final Map<BrokerProcess, LoopDisk> disks = new ConcurrentHashMap<>();

    /** Starts nothing yet, so that {@link #close} can undo whatever part of {@link #found} was done. */
    public Cluster(Path home, Hardware hardware, List<String> jvmFlags, History history, long seed) throws IOException {
        this.home = home;
        this.hardware = hardware;
        this.jvmFlags = jvmFlags;
        this.history = history;
        network = new Network(seed);
        log = new BrokerLog(home.resolve("brokers.log"), history);
    }

    public void found() throws IOException {
        LocalCluster.Layout layout = LocalCluster.Layout.onFreePorts(home, SIZE);
        Map<Integer, String> peers = new HashMap<>();
        for (int id : layout.ids()) {
            int port = layout.firstPort() + id - 1;
            urls.add("http://" + LocalCluster.HOST + ":" + network.proxyClients(id, port));
            peers.put(id, LocalCluster.HOST + ":" + network.proxyPeers(id, port + LocalCluster.PEER_PORT_DISTANCE));
        }
        for (int id : layout.ids()) {
            Path directory = layout.directory(id).resolve("data");
            List<String> settings = new ArrayList<>(SETTINGS);
            settings.addAll(List.of(
                    "--id=" + id,
                    "--data=" + directory,
                    "--journal-bytes=" + JOURNALS.get((id - 1) % JOURNALS.size()),
                    "--listen=" + layout.address(id),
                    "--advertise=" + urls.get(id - 1),
                    "--peer-listen=" + layout.peerAddress(id),
                    "--peers=" + layout.ids().stream().map(peers::get).collect(joining(","))));
            BrokerProcess broker =
                    new BrokerProcess(id, directory, layout.url(id), () -> launch(id, settings), history, http);
            brokers.add(broker);
            if (hardware != Hardware.DIRECTORIES) {
                disks.put(broker, new LoopDisk(layout.directory(id)));
            }
        }
        brokers.forEach(BrokerProcess::start);
    }

    private ChildJvm launch(int id, List<String> settings) {
        List<String> flags = new ArrayList<>(JVM_FLAGS);
        flags.addAll(jvmFlags);
        flags.add("-XX:ErrorFile=" + home.resolve("crash-%p.log"));
        log.note("starts broker " + id);
        return new ChildJvm(
                "broker " + id, LocalCluster.serverArguments(flags, settings), hardware.variables(), log::printed);
    }

    public void createTopics() {
        try (Ordo ordo = Ordo.connect(urls.get(0))) {
            for (List<Log> logs : Log.TOPICS) {
                String name = logs.get(0).topic();
                TopicSpec spec = logs.size() == 1 ? TopicSpec.global() : TopicSpec.sharded(logs.size());
                spec = spec.withIdempotencyWindow(Clients.IDEMPOTENCY_WINDOW);
                if (logs.contains(Log.CAPPED)) {
                    spec = spec.withMaxBytes(Log.CAP_BYTES);
                }
                topicIds.put(name, ordo.createTopic(name, spec).id());
            }
        }
    }

    public void endRetention() {
        try (Ordo ordo = Ordo.connect(urls.get(0))) {
            ordo.topic(Log.CAPPED.topic()).alter(TopicSpec.defaults(), Setting.MAX_BYTES);
        }
    }

    /** That of its topic. */
    public UUID idOf(Log shard) {
        return topicIds.get(shard.topic());
    }

    public List<BrokerProcess> brokers() {
        return List.copyOf(brokers);
    }

    /** The proxies that clients use, in the order of the brokers. */
    public List<String> urls() {
        return List.copyOf(urls);
    }

    public boolean isMeantToFail() {
        return hardware == Hardware.LOOP_DISKS_WITHOUT_FSYNC;
    }

    public Network network() {
        return network;
    }

    public BrokerLog log() {
        return log;
    }

    public void kill(List<BrokerProcess> victims) throws InterruptedException {
        prepare("kills", victims);
        BrokerProcess.kill(victims);
    }

    public void terminate(List<BrokerProcess> victims) throws InterruptedException {
        prepare("sends SIGTERM to", victims);
        victims.stream()
                .filter(BrokerProcess::isRunning)
                .map(BrokerProcess::terminate)
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** Freezes them first: the cut then has one instant, and no process lives to see its disk fail. */
    public void cutPower(List<BrokerProcess> victims) throws IOException, InterruptedException {
        prepare("cuts the power of", victims);
        BrokerProcess.setPaused(victims, true);
        for (BrokerProcess victim : victims) {
            disks.get(victim).cutPower();
        }
        BrokerProcess.kill(victims);
        victims.forEach(victim -> disks.get(victim).restorePower());
    }

    private void prepare(String act, List<BrokerProcess> victims) throws InterruptedException {
        for (BrokerProcess victim : victims) {
            victim.readMetrics();
        }
        log.note(act + " " + victims);
    }

    /** Keeps a power cut from undoing what has been written to a broker's disk so far. */
    public void sync(BrokerProcess broker) {
        Optional.ofNullable(disks.get(broker)).ifPresent(LoopDisk::sync);
    }

    /** What any broker finds wrong; nothing if all are ready, and agree that every replica votes and keeps up. */
    public List<String> problems() throws InterruptedException {
        for (BrokerProcess broker : brokers) {
            if (!broker.isReady()) {
                return List.of(broker + " is not ready");
            }
        }
        for (BrokerProcess broker : brokers) {
            Optional<ClusterStatus> status = ask(broker, "/v1/cluster", ClusterStatus.class);
            if (status.isEmpty() || !status.get().healthy()) {
                return List.of(
                        broker + " says " + status.map(ClusterStatus::problems).orElse(List.of("nothing")));
            }
        }
        return List.of();
    }

    public Optional<BrokerProcess> leaderOf(Log shard) throws InterruptedException {
        return describe(shard)
                .map(topic -> topic.placement().get(shard.shard()).leader())
                .map(id -> brokers.get(id - 1));
    }

    private Optional<TopicDescription> describe(Log shard) throws InterruptedException {
        Optional<BrokerProcess> ready =
                brokers.stream().filter(BrokerProcess::isReady).findFirst();
        return ready.isEmpty() ? Optional.empty() : ask(ready.get(), shard.topicPath(), TopicDescription.class);
    }

    private <T> Optional<T> ask(BrokerProcess broker, String path, Class<T> type) throws InterruptedException {
        try {
            return Optional.of(Json.readResponse(http.getBytes(broker.url() + path, PATIENCE), type));
        } catch (IOException | ProblemException unwell) {
            return Optional.empty();
        }
    }

    public Map<Effect, Long> effects() throws InterruptedException {
        Map<Effect, Long> effects = new EnumMap<>(Effect.class);
        for (BrokerProcess broker : brokers) {
            broker.readMetrics();
            for (Effect effect : Effect.values()) {
                effects.merge(effect, broker.count(effect), Long::sum);
            }
        }
        return effects;
    }

    @Override
    public void close() {
        BrokerProcess.kill(brokers);
        network.close();
        log.close();
        // Each on a thread of its own, so that one failure leaves no other disk mounted.
        CompletableFuture.allOf(disks.values().stream()
                        .map(disk -> CompletableFuture.runAsync(disk::close))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
