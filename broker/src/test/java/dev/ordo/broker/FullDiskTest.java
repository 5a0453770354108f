package dev.ordo.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ordo.broker.embedded.OwnProcess;
import dev.ordo.broker.process.ChildJvm;
import dev.ordo.client.AppendOptions;
import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.Receipts;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A broker on a 256 MiB file system of the test's own, which another program fills. */
@Timeout(120)
class FullDiskTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String KEPT = "/v1/topics/kept";
    private static final String DOOMED = "/v1/topics/doomed";

    private Path disk;
    private TestCluster cluster;
    private int acknowledged;

    @BeforeEach
    void mount(@TempDir Path folder) throws IOException {
        assumeTrue("root".equals(System.getProperty("user.name")), "only root can mount a file system to fill");
        assumeTrue(
                succeeds("mount", "-t", "tmpfs", "-o", "size=256m", "ordo-test", folder.toString()),
                "this machine does not let root mount a file system");
        disk = folder;
    }

    @AfterEach
    void unmount() throws IOException {
        try {
            if (cluster != null) {
                cluster.close();
            }
        } finally {
            if (disk != null) {
                // Lazily, because Chronicle unmaps its files in the background.
                assertThat(succeeds("umount", "--lazy", disk.toString())).isTrue();
            }
        }
    }

    @Test
    void appendsGet507WhileReadsDeletesAndRestartsWorkAndResumeByThemselves() throws IOException {
        cluster = new TestCluster(disk, 1);
        assertThat(cluster.send(1, "PUT", KEPT, "").statusCode()).isEqualTo(201);
        assertThat(cluster.send(1, "PUT", DOOMED, "").statusCode()).isEqualTo(201);
        assertThat(cluster.send(1, "POST", DOOMED + "/records", "x").statusCode())
                .isEqualTo(200);
        assertThat(append().statusCode()).isEqualTo(200);
        assertThat(appendWithKey().duplicate()).isFalse();
        await().atMost(PATIENCE)
                .until(() -> cluster.directory(1).resolve("reserve").toFile().length() > 0);

        fill();
        HttpResponse<String> refusal = await().atMost(PATIENCE).until(this::append, sent -> sent.statusCode() != 200);
        assertThat(refusal.statusCode()).isEqualTo(507);
        assertThat(refusal.body()).contains("disk_full", "not_written");
        assertThat(appendWithKey().duplicate()).isTrue();
        assertEverythingAcknowledgedIsRead();

        fill();
        assertThat(cluster.send(1, "DELETE", DOOMED, "").statusCode()).isBetween(200, 204);
        assertThat(cluster.get(1, DOOMED).statusCode()).isEqualTo(404);

        cluster.stop(1);
        fill();
        cluster.start(1);
        cluster.awaitReady();
        assertEverythingAcknowledgedIsRead();
        assertThat(append().statusCode()).isEqualTo(507);

        Files.delete(disk.resolve("filler"));
        await().atMost(PATIENCE).until(() -> append().statusCode() == 200);
        assertEverythingAcknowledgedIsRead();
    }

    @Test
    void aNewProcessStartsThoughItsTemporaryFolderIsFullToo() throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(OwnProcess.arguments(disk));
        arguments.add(0, "-Duser.dir=" + disk); // Where native code is unpacked if the temporary folder fails.
        for (int life = 1; life <= 2; life++) {
            ChildJvm broker = new ChildJvm("broker", arguments, line -> {});
            try {
                ChildJvm.awaitReady(List.of(broker));
                await().atMost(PATIENCE)
                        .until(() -> disk.resolve("data/reserve").toFile().length() > 0);
            } finally {
                broker.kill();
            }
            fill();
        }
    }

    @Test
    void oneFullBrokerOfThreeIsLeftBehindAndCatchesUpOnceThereIsRoom(@TempDir Path others) throws IOException {
        Files.createSymbolicLink(others.resolve("broker-1"), Files.createDirectory(disk.resolve("data")));
        try (TestCluster three = new TestCluster(others, 3)) {
            cluster = three;
            assertThat(cluster.send(1, "PUT", KEPT, "").body()).contains("\"replicas\":[1,");
            await().atMost(PATIENCE)
                    .until(() ->
                            cluster.directory(1).resolve("reserve").toFile().length() > 0);

            fill();
            await().atMost(PATIENCE)
                    .untilAsserted(() ->
                            assertThat(cluster.get(2, "/v1/cluster").body()).contains("Broker 1 is low on disk space"));
            await().atMost(PATIENCE).until(() -> cluster.get(1, KEPT).body().matches("(?s).*\"leader\":[23].*"));
            // More than its reserve could take.
            appendMebibytes(40);

            Files.delete(disk.resolve("filler"));
            await().atMost(PATIENCE).until(() -> cluster.get(1, KEPT).body().contains("\"leader\":1"));
            assertThat(cluster.get(1, KEPT + "/tail").body()).contains("\"next_offset\":40");
        }
    }

    @Test
    void aTrimMakesRoomOnAFullDisk() throws IOException {
        cluster = new TestCluster(disk, 1);
        assertThat(cluster.send(1, "PUT", KEPT, "").statusCode()).isEqualTo(201);
        appendMebibytes(50);
        fill();
        await().atMost(PATIENCE).until(() -> append().statusCode() == 507);

        assertThat(cluster.send(1, "POST", KEPT + "/trim", "{\"before\": 50}").statusCode())
                .isEqualTo(200);
        await().atMost(PATIENCE).until(() -> append().statusCode() == 200);
        assertEverythingAcknowledgedIsRead();
    }

    @Test
    void aFullFollowerThatGetsNoEntriesStillLearnsOfTheTrimThatFreesIt(@TempDir Path others) throws IOException {
        Files.createSymbolicLink(others.resolve("broker-1"), Files.createDirectory(disk.resolve("data")));
        try (TestCluster three = new TestCluster(others, 3)) {
            cluster = three;
            assertThat(cluster.send(1, "PUT", KEPT, "").body()).contains("\"replicas\":[1,");
            appendMebibytes(50);
            fill();
            await().atMost(PATIENCE).until(() -> cluster.get(1, KEPT).body().matches("(?s).*\"leader\":[23].*"));
            assertThat(append().statusCode()).isEqualTo(200);

            assertThat(cluster.send(2, "POST", KEPT + "/trim", "{\"before\": 50}")
                            .statusCode())
                    .isEqualTo(200);
            await().atMost(PATIENCE).until(() -> cluster.get(1, KEPT).body().contains("\"leader\":1"));
            assertEverythingAcknowledgedIsRead();
        }
    }

    private void appendMebibytes(int count) {
        for (int i = 0; i < count; i++) {
            assertThat(cluster.send(1, "POST", KEPT + "/records", "x".repeat(1 << 20))
                            .statusCode())
                    .isEqualTo(200);
        }
    }

    private Receipts appendWithKey() {
        try (Ordo ordo = cluster.connect()) {
            return ordo.topic("kept")
                    .append(List.of(Event.of("keyed")), AppendOptions.defaults().withIdempotencyKey("once"));
        }
    }

    private HttpResponse<String> append() {
        HttpResponse<String> response = cluster.send(1, "POST", KEPT + "/records", "record");
        acknowledged += response.statusCode() == 200 ? 1 : 0;
        return response;
    }

    private void assertEverythingAcknowledgedIsRead() {
        String page = cluster.get(1, KEPT + "/records?from=earliest&limit=1000").body();
        assertThat(page.split("\"record\"", -1)).as(page).hasSize(acknowledged + 1);
    }

    private void fill() throws IOException {
        assertThat(Files.getFileStore(disk).name()).isEqualTo("ordo-test");
        try (OutputStream filler = new FileOutputStream(disk.resolve("filler").toFile(), true)) {
            byte[] block = new byte[1 << 20];
            assertThatThrownBy(() -> {
                        for (int mebibytes = 0; mebibytes <= 256; mebibytes++) {
                            filler.write(block);
                        }
                    })
                    .isInstanceOf(IOException.class);
        }
    }

    private static boolean succeeds(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        System.out.print(new String(process.getInputStream().readAllBytes(), UTF_8));
        return process.onExit().join().exitValue() == 0;
    }
}
