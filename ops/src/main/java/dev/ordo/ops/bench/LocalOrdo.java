package dev.ordo.ops.bench;

import dev.ordo.broker.process.ChildJvm;
import dev.ordo.client.ClientOptions;
import dev.ordo.client.Ordo;
import dev.ordo.ops.process.LocalCluster;
import dev.ordo.ops.process.LocalCluster.Layout;
import dev.ordo.ops.security.BrokerFolder;
import dev.ordo.ops.security.Credentials;
import dev.ordo.ops.terminal.Signals;
import dev.ordo.protocol.TopicDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Ordo brokers that the benchmark has started. */
record LocalOrdo(LocalCluster cluster, Setup setup) implements AutoCloseable {
    /** With TLS, both ports are encrypted and every request needs the admin token. */
    record Setup(int brokers, boolean tls, List<String> jvmFlags) implements Contender.Starter {
        @Override
        public Service start(Scratch scratch) throws InterruptedException {
            List<String> flags = new ArrayList<>(scratch.jvmFlags());
            flags.addAll(jvmFlags);
            Layout layout = Layout.onFreePorts(scratch.directory(), brokers);
            LocalCluster cluster =
                    new LocalCluster(tls ? layout.overTls() : layout, flags, LocalOrdo::logUnlessRoutine);
            ClientOptions access = ClientOptions.from(Map.of());
            if (tls) {
                BrokerFolder folder =
                        Credentials.issue(scratch.directory().resolve("credentials"), List.of(LocalCluster.HOST));
                folder.serverFlags().forEach(cluster::addSetting);
                access = access.withCa(folder.ca()).withToken(folder.adminToken());
            }
            try {
                cluster.start();
                return new OrdoService(cluster.layout().urls(), access, new LocalOrdo(cluster, this));
            } catch (InterruptedException | RuntimeException e) {
                cluster.killAll();
                throw e;
            }
        }
    }

    Service.Brokers seenBy(Ordo ordo) {
        return new Service.Brokers() {
            @Override
            public List<Integer> leaders(String topic) {
                return ordo.topic(topic).describe().placement().stream()
                        .map(TopicDescription.Placement::leader)
                        .filter(Objects::nonNull)
                        .toList();
            }

            @Override
            public boolean areInStep(String topic) {
                return ordo.clusterStatus().healthy();
            }

            @Override
            public ChildJvm process(int id) {
                return cluster.broker(id);
            }

            @Override
            public void restartDead() throws InterruptedException {
                cluster.start();
            }

            @Override
            public Service startAnother(Scratch scratch) throws InterruptedException {
                return setup.start(scratch);
            }
        };
    }

    @Override
    public void close() {
        cluster.close();
    }

    private static void logUnlessRoutine(String line) {
        if (!line.contains(" INFO ") && !Signals.received()) {
            System.err.println(line);
        }
    }
}
