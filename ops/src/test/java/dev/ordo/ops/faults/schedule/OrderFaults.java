package dev.ordo.ops.faults.schedule;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ordo.ops.faults.cluster.BrokerProcess;
import dev.ordo.ops.faults.cluster.Effect;
import dev.ordo.ops.faults.history.Anomaly;
import dev.ordo.ops.faults.history.Log;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Faults of the groups that order the shards of global topics. */
final class OrderFaults {
    private static final int STRAYS_PER_BROKER = 4;
    private static final Pattern STRAY = Pattern.compile("stray#\\d+;");
    private static final int MOST_SEGMENT_BYTES = 1 << 20;

    private OrderFaults() {}

    static boolean killSequencer(Scene scene) throws InterruptedException {
        Optional<BrokerProcess> leader = scene.operator().sequencerOf(Log.GLOBAL);
        return leader.isPresent() && ProcessFaults.kill(scene, List.of(leader.get()));
    }

    /**
     * Has shards commit records that no cut can cover, and kills every broker that would ask for one again. Nothing else
     * writes to that topic, so only the brokers' own care can get those records ordered.
     */
    static boolean strandRecords(Scene scene) throws InterruptedException {
        scene.waits().forHealth();
        Optional<BrokerProcess> sequencer = scene.operator().sequencerOf(Log.IDLE);
        if (sequencer.isEmpty()) {
            return false;
        }
        int before = heldByShards(scene);
        NetworkFaults.isolate(scene, sequencer.get());
        List<BrokerProcess> others = scene.allBut(sequencer.get());
        List<CompletableFuture<Boolean>> appends = others.stream()
                .flatMap(broker -> Stream.generate(() -> append(scene, broker)).limit(STRAYS_PER_BROKER))
                .toList();
        // Short of the time in which the others would elect another sequencer.
        scene.hold(400, 1_000);
        List<BrokerProcess> victims =
                scene.random().nextBoolean() ? others : scene.cluster().brokers();
        scene.cluster().kill(victims);
        long acknowledged = appends.stream().filter(CompletableFuture::join).count();
        NetworkFaults.heal(scene);
        ProcessFaults.restart(scene, victims);

        scene.waits().forHealth();
        int held = heldByShards(scene);
        scene.cluster().tally().add(Effect.RECORDS_STRANDED, held - before - acknowledged);
        scene.waits()
                .until(
                        Anomaly.Kind.UNORDERED,
                        "a cut of the %d records in the shards of %s".formatted(held, Log.IDLE.topic()),
                        () -> {
                            Optional<Long> tail = scene.operator().tail(Log.IDLE);
                            return tail.filter(length -> length >= held).isPresent()
                                    ? List.of()
                                    : List.of("its tail is " + tail);
                        });
        return true;
    }

    /** Whether it was acknowledged. */
    private static CompletableFuture<Boolean> append(Scene scene, BrokerProcess broker) {
        JsonObject record = JsonObject.of(
                "value", "stray#" + scene.history().newBatch(Log.IDLE, 1).firstId() + ";");
        return scene.operator()
                .send(broker, "POST", Log.IDLE.path() + "/records", JsonObject.of("records", JsonArray.of(record)))
                .handle((answer, failure) -> failure == null && answer.statusCode() == 200);
    }

    /** By the segment files of running brokers, which hold only what is committed. No client can ask a shard for that. */
    private static int heldByShards(Scene scene) {
        List<String> shards = scene.cluster().topics().shardsOf(Log.IDLE);
        return (int) scene.cluster().brokers().stream()
                .flatMap(broker -> broker.replicaFolders().stream())
                .filter(folder -> shards.contains(BrokerProcess.groupOf(folder)))
                .flatMap(folder -> BrokerProcess.entriesOf(folder.resolve("segments")).stream())
                .flatMap(segment -> STRAY.matcher(startOf(segment.resolve(DiskFaults.QUEUE_FILE)))
                        .results())
                .map(MatchResult::group)
                .distinct()
                .count();
    }

    private static String startOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MOST_SEGMENT_BYTES), ISO_8859_1);
        } catch (IOException justMadeOrDeleted) {
            return "";
        }
    }
}
