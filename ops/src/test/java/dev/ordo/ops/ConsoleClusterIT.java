package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ordo.client.Event;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.protocol.RebalanceRequest;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console against broker processes that fail, that move replicas, or that hold many. */
@Tag("browser")
@Tag("long")
class ConsoleClusterIT {
    private static final String VALUES = ".records td.value";

    /** Gives the milliseconds from the start of navigation until the browser has painted the map. */
    private static final String UNTIL_MAP_IS_PAINTED = """
            new Promise(function wait(resolve) {
              const isDrawn = document.querySelector('.map');
              requestAnimationFrame(() => isDrawn ? setTimeout(() => resolve(performance.now())) : wait(resolve));
            })""";

    @TempDir
    Path home;

    @Test
    void itShowsAMoveAndAFailureAndItsTailGetsThroughARestart() throws Exception {
        Layout layout = Layout.onFreePorts(home, 4).foundedBy(3);
        try (LocalCluster cluster = start(layout);
                Chromium browser = new Chromium(home);
                Ordo ordo = Ordo.connect(layout.url(2) + "," + layout.url(3));
                Tab tab = browser.newTab()) {
            Topic bulky = ordo.createTopic("bulky", TopicSpec.sharded(4));
            byte[] value = new byte[64 << 10];
            ThreadLocalRandom.current().nextBytes(value);
            for (int shard = 0; shard < 4; shard++) {
                for (int batch = 0; batch < 20; batch++) {
                    bulky.shard(shard).append(Collections.nCopies(16, Event.of(value)));
                }
            }
            tab.open(layout.url(1));
            tab.shows(".verdict", "Healthy");

            // So slow that the move lasts until the rate is raised.
            ordo.maintenance().rebalance(new RebalanceRequest("64KiB", null));
            cluster.start(List.of(4));
            tab.says("section:has(progress)", "bulky");
            tab.eventually(() ->
                    assertThat(tab.texts(".map td:nth-of-type(4) .arriving")).isNotEmpty());
            tab.photograph("moves");
            ordo.maintenance().rebalance(new RebalanceRequest("unlimited", null));
            tab.shows(".map .arriving, progress");

            cluster.broker(4).kill();
            tab.says(".health li", "Broker 4 is down");
            tab.eventually(() ->
                    assertThat(tab.texts(".map td:nth-of-type(4) .tile.down")).isNotEmpty());
            tab.photograph("degraded");
            cluster.start();

            Topic news = ordo.createTopic("news", TopicSpec.global());
            news.append(List.of(Event.of("before")));
            tab.open(layout.url(1) + "/#/topics/news");
            tab.shows(VALUES, "before");
            cluster.broker(1).kill();
            tab.says("[role=alert]", "does not answer");
            news.append(List.of(Event.of("meanwhile")));
            cluster.start();
            tab.shows(VALUES, "before", "meanwhile");
            tab.shows("[role=alert]");
        }
    }

    /** It prints the time and asserts none, since that depends on the machine. */
    @Test
    void itDrawsAThousandShards() throws Exception {
        Layout layout = Layout.onFreePorts(home, 3);
        try (LocalCluster cluster = start(layout);
                Chromium browser = new Chromium(home);
                Ordo ordo = Ordo.connect(layout.urls());
                Tab tab = browser.newTab()) {
            int replicas = Integer.getInteger("console.replicas", 1);
            Topic wide = ordo.createTopic("wide", TopicSpec.sharded(1000).withReplicas(replicas));
            tab.open(layout.url(1));
            tab.eventually(() -> assertThat(tab.texts(".map .leader")).hasSize(1000));
            assertThat(tab.texts(".map .tile")).hasSize(1000 * replicas);
            tab.photograph("thousand-shards");

            for (int i = 0; i < 5; i++) {
                tab.open(layout.url(1));
                System.out.printf(
                        "1,000 shards drawn in %d ms%n",
                        tab.run(UNTIL_MAP_IS_PAINTED).asInt());
            }

            tab.open(layout.url(1) + "/#/topics/wide");
            wide.shard(999).append(List.of(Event.of("far out")));
            tab.shows(VALUES, "far out");
        }
    }

    private static LocalCluster start(Layout layout) throws InterruptedException {
        LocalCluster cluster = new LocalCluster(layout, List.of(Launched.QUICK_JVM), System.err::println);
        cluster.addSetting("--journal-bytes=64MiB");
        cluster.start(layout.founderIds());
        return cluster;
    }
}
