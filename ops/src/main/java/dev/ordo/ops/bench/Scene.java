package dev.ordo.ops.bench;

import dev.ordo.ops.bench.Workload.Variant;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** What goes on in the cluster while a load is measured. */
interface Scene {
    Run run(Load load, Duration duration) throws IOException, InterruptedException;

    static Scene of(Service service, Workload workload) {
        if (workload.variant() instanceof Variant.Fault fault) {
            return new Failover(service, fault.outage());
        }
        if (workload.variant() instanceof Variant.RollingRestart) {
            Service.Brokers brokers = service.own();
            int count = service.brokers().size();
            return (load, duration) ->
                    load.during(() -> restartInTurn(brokers, count, load.topic().name()));
        }
        if (workload.variant() instanceof Variant.Watched && service instanceof OrdoService ordo) {
            return (load, duration) -> load.during(() -> ordo.monitor().watch(duration));
        }
        return Load::run;
    }

    private static Map<Metric, Double> restartInTurn(Service.Brokers brokers, int count, String topic)
            throws IOException, InterruptedException {
        brokers.awaitInStep(topic);
        for (int id = 1; id <= count; id++) {
            brokers.process(id).stop().join();
            brokers.restartDead();
            brokers.awaitInStep(topic);
        }
        return Map.of();
    }
}
