package dev.ordo.ops.faults.cluster;

import dev.ordo.broker.process.ChildJvm;
import dev.ordo.ops.faults.client.Http;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.network.Network;
import dev.ordo.ops.process.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Brokers that reach each other, and are reached by clients, only through a {@link Network}. */
public final class Cluster implements AutoCloseable {
    /**
     * By broker. All are small, so that checkpoints and recycling never cease. A leader with the smallest brings a
     * follower back by a range copy, and one with the largest mostly by cutting and extending its Raft log.
     */
    private static final List<String> JOURNALS = List.of("4MiB", "16MiB", "40MiB");

    private static final List<String> SETTINGS = List.of("--segment-bytes=512KiB", "--scrub-interval=2s");
    /** Slow enough that a move lasts for faults to meet it. */
    private static final String COPY_RATE = "--copy-rate=4MiB";

    private static final List<String> RACKS = List.of("a", "b", "c");
    /** These processes live for seconds, and would spend most of them in the optimizing compiler. */
    private static final List<String> JVM_FLAGS = List.of("-XX:TieredStopAtLevel=1");

    private final Path home;
    private final Shape shape;
    private final Hardware hardware;
    private final List<String> jvmFlags;
    private final History history;
    private final Network network;
    private final BrokerLog log;
    private final Http http = new Http();
    /** Those that have left too. Proxies read it. */
    private final List<BrokerProcess> everyBroker = new CopyOnWriteArrayList<>();

    private final Map<BrokerProcess, LoopDisk> disks = new ConcurrentHashMap<>();
    private final Tally tally = new Tally();
    private final Operator operator = new Operator(http, this::brokers);
    private final Sites sites;
    private final Topics topics;
    private final Surveyor surveyor;

    /** Starts nothing yet, so that {@link #close} can undo whatever part of {@link #found} was done. */
    public Cluster(Path home, Shape shape, Hardware hardware, List<String> jvmFlags, History history, long seed)
            throws IOException {
        this.home = home;
        this.shape = shape;
        this.hardware = hardware;
        this.jvmFlags = jvmFlags;
        this.history = history;
        network = new Network(seed);
        log = new BrokerLog(home.resolve("brokers.log"), history);
        sites = new Sites(network, this::brokers);
        topics = new Topics(shape);
        surveyor = new Surveyor(operator, () -> everyBroker, tally, history.anomalies());
    }

    public void found() throws IOException {
        while (everyBroker.size() < shape.brokers()) {
            BrokerProcess founder = newBroker();
            founder.moveTo(sites.forFounder(founder));
            everyBroker.add(founder);
        }
        everyBroker.forEach(BrokerProcess::start);
    }

    /** Starts a broker with a new id, and does not wait for it. */
    public BrokerProcess join() throws IOException {
        BrokerProcess newcomer = newBroker();
        relocate(newcomer);
        everyBroker.add(newcomer);
        newcomer.start();
        return newcomer;
    }

    /** Gives a broker that is not running other addresses. */
    public void relocate(BrokerProcess broker) throws IOException {
        broker.moveTo(sites.another(broker));
        log.note("puts " + broker + " at " + broker.site());
    }

    /** In the rack that has the fewest. */
    private BrokerProcess newBroker() throws IOException {
        int id = everyBroker.size() + 1;
        List<String> occupied = brokers().stream().map(BrokerProcess::rack).toList();
        String rack = Collections.min(RACKS, Comparator.comparingInt(each -> Collections.frequency(occupied, each)));
        Path machine = home.resolve("broker-" + id);
        BrokerProcess broker = new BrokerProcess(id, machine.resolve("data"), rack, this::launch, history, http);
        if (hardware != Hardware.DIRECTORIES) {
            disks.put(broker, new LoopDisk(machine));
        }
        return broker;
    }

    private ChildJvm launch(BrokerProcess broker) {
        List<String> settings = new ArrayList<>(SETTINGS);
        settings.addAll(broker.site().settings());
        settings.addAll(List.of(
                "--id=" + broker.id(),
                "--data=" + broker.directory(),
                "--journal-bytes=" + JOURNALS.get((broker.id() - 1) % JOURNALS.size()),
                "--peers=" + sites.peersOf(broker)));
        if (shape.canChange()) {
            settings.addAll(List.of("--rack=" + broker.rack(), COPY_RATE));
        }
        List<String> flags = new ArrayList<>(JVM_FLAGS);
        flags.addAll(jvmFlags);
        flags.add("-XX:ErrorFile=" + home.resolve("crash-%p.log"));
        log.note("starts " + broker);
        return new ChildJvm(
                broker.toString(), LocalCluster.serverArguments(flags, settings), hardware.variables(), log::printed);
    }

    /** Those that have not left, running or not. */
    public List<BrokerProcess> brokers() {
        return everyBroker.stream().filter(broker -> !broker.isGone()).toList();
    }

    /** The proxies that clients are given. */
    public List<String> urls() {
        return sites.urls();
    }

    public Shape shape() {
        return shape;
    }

    public Topics topics() {
        return topics;
    }

    public Operator operator() {
        return operator;
    }

    public Surveyor surveyor() {
        return surveyor;
    }

    public Tally tally() {
        return tally;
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

    public void killForGood(BrokerProcess victim) throws InterruptedException {
        kill(List.of(victim));
        victim.abandon();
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

    /** Those that a cluster of its shape can show. */
    public Map<Effect, Long> effects() throws InterruptedException {
        Map<Effect, Long> effects = new EnumMap<>(Effect.class);
        shape.effects().forEach(effect -> effects.put(effect, tally.of(effect)));
        for (BrokerProcess broker : everyBroker) {
            broker.readMetrics();
            effects.replaceAll((effect, count) -> count + broker.count(effect));
        }
        return effects;
    }

    @Override
    public void close() {
        BrokerProcess.kill(everyBroker);
        network.close();
        log.close();
        // Each on a thread of its own, so that one failure leaves no other disk mounted.
        CompletableFuture.allOf(disks.values().stream()
                        .map(disk -> CompletableFuture.runAsync(disk::close))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
