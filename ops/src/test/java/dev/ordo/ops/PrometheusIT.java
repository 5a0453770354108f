package dev.ordo.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.ops.security.Credentials;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of {@code ops/monitoring}, against a real Prometheus that scrapes a cluster with TLS and tokens. */
@Tag("prometheus")
class PrometheusIT {
    private static final Path SHIPPED = Path.of("monitoring").toAbsolutePath();
    private static final Path MANUAL = Path.of("../docs/operations.md");
    private static final Pattern METRIC = Pattern.compile("\\b(ordo|jvm|process)_[a-z_]*[a-z]\\b(?!_)");

    @TempDir
    Path home;

    @Test
    void promtoolAcceptsTheFilesAndTheTestsOfTheRulesPass() throws Exception {
        run("cd '%s' && promtool check config prometheus.yml && promtool test rules alerts-test.yml"
                .formatted(SHIPPED));
    }

    @Test
    void everyAlertHasATestAndARunbook() throws IOException {
        String rules = shipped("alerts.yml");
        List<String> alerts = found("alert: (\\w+)", rules);

        assertThat(alerts).containsExactlyElementsOf(found("### (Ordo\\w+)", Files.readString(MANUAL)));
        assertThat(alerts).hasSameElementsAs(found("alertname=\"(\\w+)", shipped("alerts-test.yml")));
        assertThat(found("operations.md#(\\w+)", rules))
                .isEqualTo(alerts.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .toList());
    }

    @Test
    void everyQueryFindsItsSeriesAndAlertsFireAsBrokersDie() throws Exception {
        Layout layout = Layout.onFreePorts(home, 3).overTls();
        Consumer<String> brokerOutput = System.err::println;
        try (LocalCluster cluster = new LocalCluster(layout, List.of(Launched.QUICK_JVM), brokerOutput)) {
            startAndUse(cluster);
            configurePrometheus(layout);
            try (Prometheus prometheus = new Prometheus(home)) {
                eventually(() -> everyMetricThatIsNamedExists(prometheus));
                eventually(() -> everyPanelHasData(prometheus, layout));
                eventually(() -> assertThat(prometheus.firing())
                        .doesNotContain(
                                "OrdoBrokerDown",
                                "OrdoBrokerNotScraped",
                                "OrdoShardsUnderReplicated",
                                "OrdoClusterUnhealthy"));
                run(curl("monitor.token", layout, "/metrics") + " >scrape && promtool check metrics <scrape");

                cluster.broker(3).kill();
                eventually(() -> assertThat(prometheus.firing())
                        .contains(
                                "OrdoBrokerDown",
                                "OrdoBrokerNotScraped",
                                "OrdoShardsUnderReplicated",
                                "OrdoClusterUnhealthy")
                        .doesNotContain("OrdoShardsLeaderless", "OrdoMetadataLeaderless"));
                cluster.broker(2).kill();
                eventually(() ->
                        assertThat(prometheus.firing()).contains("OrdoShardsLeaderless", "OrdoMetadataLeaderless"));
                cluster.broker(1).kill();
                eventually(() -> assertThat(prometheus.firing()).contains("OrdoClusterUnreachable"));

                assertThat(prometheus.rules())
                        .isNotEmpty()
                        .allMatch(rule -> rule.getString("health").equals("ok"));
            }
        }
    }

    private void startAndUse(LocalCluster cluster) throws Exception {
        Credentials.issue(home, List.of(LocalCluster.HOST)).serverFlags().forEach(cluster::addSetting);
        cluster.addSetting("--journal-bytes=16MiB");
        cluster.start();
        run("""
                set -e
                export ORDO_URL=%s ORDO_CA=ca.pem ORDO_TOKEN=$(cat admin-token)
                "$0" token create prometheus --rights monitor >monitor.token
                "$0" topic create orders --shards 2
                seq 100 | "$0" produce orders
                "$0" consume orders --group billing
                """.formatted(cluster.layout().urls()));
    }

    /** As shipped, but in seconds where those files take minutes. The rules' own tests cover their delays. */
    private void configurePrometheus(Layout layout) throws IOException {
        List<String> targets = layout.ids().stream().map(layout::address).toList();
        Files.writeString(
                home.resolve("prometheus.yml"),
                shipped("prometheus.yml")
                        .replace("15s", "2s")
                        .replaceAll("# (scheme|tls_config|authorization)", "$1")
                        .replaceFirst("targets: .*", "targets: " + new JsonArray(targets).encode()));
        Files.writeString(home.resolve("alerts.yml"), shipped("alerts.yml").replaceAll("for: \\w+", "for: 2s"));
    }

    private static void everyMetricThatIsNamedExists(Prometheus prometheus) throws Exception {
        List<String> scraped = prometheus.query("{job=\"ordo\"}").stream()
                .map(labels -> labels.getString("__name__"))
                .toList();
        String named = shipped("alerts.yml") + shipped("dashboard.json") + Files.readString(MANUAL);

        assertThat(METRIC.matcher(named).results().map(MatchResult::group).distinct())
                .isNotEmpty()
                .allMatch(name -> scraped.contains(name) || scraped.contains(name + "_bucket"));
    }

    /** An append and a refusal first, since some panels show only what is rising. */
    private void everyPanelHasData(Prometheus prometheus, Layout layout) throws Exception {
        run(curl("admin-token", layout, "/v1/topics/orders/records") + " -H 'Content-Type: text/plain' -d more");
        run("! " + curl("admin-token", layout, "/v1/topics/orders/shards/0/records?from=999999"));
        List<String> queries =
                Prometheus.objects(new JsonObject(shipped("dashboard.json")).getJsonArray("panels")).stream()
                        .flatMap(panel -> Prometheus.objects(panel.getJsonArray("targets", new JsonArray())).stream())
                        .map(target -> target.getString("expr"))
                        .toList();
        assertThat(queries).isNotEmpty();
        for (String query : queries) {
            String filledIn =
                    query.replace("$job", "ordo").replace("$instance", ".*").replace("$__rate_interval", "1m");
            // A quantile of nothing is a series too, whose value is NaN. That is not equal to itself.
            assertThat(prometheus.query("(%1$s) == (%1$s)".formatted(filledIn)))
                    .as(query)
                    .isNotEmpty();
        }
    }

    private static String curl(String tokenFile, Layout layout, String path) {
        return "curl -sSf --cacert ca.pem -H \"Authorization: Bearer $(cat %s)\" '%s%s'"
                .formatted(tokenFile, layout.url(1), path);
    }

    private void run(String script) throws Exception {
        try (Launched shell = Launched.shell(home, script)) {
            assertThat(shell.exitCode()).as(() -> shell.out() + shell.err()).isZero();
        }
    }

    private static String shipped(String file) throws IOException {
        return Files.readString(SHIPPED.resolve(file));
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static void eventually(ThrowingRunnable assertions) {
        await().atMost(Launched.PATIENCE).pollInterval(Duration.ofSeconds(1)).untilAsserted(assertions);
    }
}
