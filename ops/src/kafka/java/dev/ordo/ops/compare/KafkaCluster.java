package dev.ordo.ops.compare;

import dev.ordo.broker.process.ChildJvm;
import dev.ordo.ops.bench.Contender;
import dev.ordo.ops.bench.Scratch;
import dev.ordo.ops.process.LocalCluster.Layout;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;

/** Three KRaft nodes on loopback, each both broker and controller, as each Ordo broker holds data and metadata. */
final class KafkaCluster implements AutoCloseable {
    /** The heap of an Ordo broker, and the rest as in Kafka's own kafka-run-class.sh. */
    private static final List<String> JVM_FLAGS = List.of(
            "-Xms512m",
            "-Xmx512m",
            "-XX:+UseG1GC",
            "-XX:MaxGCPauseMillis=20",
            "-XX:InitiatingHeapOccupancyPercent=35",
            "-XX:+ExplicitGCInvokesConcurrent",
            "-XX:MaxInlineLevel=15",
            "-Djava.awt.headless=true");

    /** JVM flags and broker settings that override those given here. */
    record Tuning(List<String> flags, Map<String, String> settings) {}

    private final Tuning tuning;
    private final Layout layout;
    private final boolean fsync;
    private final Scratch scratch;
    private final String clusterId = Uuid.randomUuid().toString();
    private final Map<Integer, ChildJvm> nodes = new TreeMap<>();

    private KafkaCluster(Scratch scratch, boolean fsync, Tuning tuning) {
        this.tuning = tuning;
        this.layout = Layout.onFreePorts(scratch.directory(), Contender.BROKERS);
        this.scratch = scratch;
        this.fsync = fsync;
    }

    static KafkaCluster start(Scratch scratch, boolean fsync, Tuning tuning) throws IOException, InterruptedException {
        KafkaCluster cluster = new KafkaCluster(scratch, fsync, tuning);
        try {
            cluster.startMissing();
            return cluster;
        } catch (IOException | InterruptedException | RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    KafkaCluster startAnother(Scratch elsewhere) throws IOException, InterruptedException {
        return start(elsewhere, fsync, tuning);
    }

    /** Starts every node that is not running, and waits until all are ready. */
    void startMissing() throws IOException, InterruptedException {
        for (int id : layout.ids()) {
            if (!nodes.containsKey(id) || !node(id).handle().isAlive()) {
                launch(id);
            }
        }
        ChildJvm.awaitReady(nodes.values());
    }

    ChildJvm node(int id) {
        return Objects.requireNonNull(nodes.get(id), "not started");
    }

    boolean fsync() {
        return fsync;
    }

    String bootstrapServers() {
        return layout.ids().stream().map(layout::address).collect(Collectors.joining(","));
    }

    List<ProcessHandle> processes() {
        return nodes.values().stream().map(ChildJvm::handle).toList();
    }

    @Override
    public void close() {
        ChildJvm.killAll(nodes.values());
    }

    private void launch(int id) throws IOException {
        Path file = scratch.directory().resolve("node-" + id + ".properties");
        try (Writer writer = Files.newBufferedWriter(file)) {
            settings(id).store(writer, null);
        }
        List<String> arguments = new ArrayList<>(JVM_FLAGS);
        arguments.addAll(scratch.jvmFlags());
        arguments.addAll(tuning.flags());
        arguments.addAll(List.of(
                "-cp", System.getProperty("java.class.path"), KafkaNode.class.getName(), file.toString(), clusterId));
        nodes.put(id, new ChildJvm("kafka " + id, arguments, System.err::println));
    }

    private Properties settings(int id) {
        Properties settings = new Properties();
        settings.put("node.id", String.valueOf(id));
        settings.put("process.roles", "broker,controller");
        settings.put("listeners", "PLAINTEXT://" + layout.address(id) + ",CONTROLLER://" + layout.peerAddress(id));
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put(
                "controller.quorum.voters",
                layout.ids().stream()
                        .map(voter -> voter + "@" + layout.peerAddress(voter))
                        .collect(Collectors.joining(",")));
        settings.put("log.dirs", layout.directory(id).toString());
        settings.put("auto.create.topics.enable", "false");

        // In Kafka's favour: socket buffers that the kernel sizes, followers that can take several large batches at
        // once, and no quarter of the heap set aside for compaction, which no workload uses.
        settings.put("socket.send.buffer.bytes", "-1");
        settings.put("socket.receive.buffer.bytes", "-1");
        settings.put("replica.socket.receive.buffer.bytes", "-1");
        settings.put("replica.fetch.max.bytes", String.valueOf(8 << 20));
        settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(2 << 20));

        // A deleted topic's files go now, and not in the middle of a later run.
        settings.put("log.segment.delete.delay.ms", "100");
        settings.put("log.initial.task.delay.ms", "100");
        settings.putAll(tuning.settings());
        return settings;
    }
}
