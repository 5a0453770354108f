package dev.ordo.broker.meters;

import dev.ordo.raft.peer.PeerTraffic;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.ToDoubleFunction;

/** What passes between this broker and the others: Raft, forwarded requests and copies. */
public final class PeerMeters {
    private PeerMeters() {}

    public static void register(PeerTraffic traffic, MeterRegistry meters) {
        register("messages", "sent", traffic, PeerTraffic::messagesSent, meters);
        register("messages", "received", traffic, PeerTraffic::messagesReceived, meters);
        register("bytes", "sent", traffic, PeerTraffic::bytesSent, meters);
        register("bytes", "received", traffic, PeerTraffic::bytesReceived, meters);
    }

    private static void register(
            String unit,
            String direction,
            PeerTraffic traffic,
            ToDoubleFunction<PeerTraffic> count,
            MeterRegistry meters) {
        FunctionCounter.builder("ordo.peer." + unit, traffic, count)
                .description("The " + unit + " on this broker's links to its peers")
                .tag("direction", direction)
                .register(meters);
    }
}
