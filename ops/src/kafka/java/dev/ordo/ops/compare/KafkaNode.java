package dev.ordo.ops.compare;

import dev.ordo.broker.process.Parent;
import dev.ordo.ops.terminal.Logging;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** The process of one Kafka node: what {@code kafka-storage.sh format} and {@code kafka-server-start.sh} do. */
public final class KafkaNode {
    private KafkaNode() {}

    /** Takes the path of a properties file, and the cluster's id. */
    public static void main(String[] arguments) throws IOException {
        Parent.haltWhenGone();
        // Its warnings are about peers that have not started yet and topics that have just been deleted.
        Logging.setLevels("root=error");
        // Kafka logs through SLF4J, but also looks for Log4j, which complains unless it is given some back end.
        System.setProperty("log4j2.loggerContextFactory", "org.apache.logging.log4j.simple.SimpleLoggerContextFactory");
        PrintStream quiet = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
        StorageTool.execute(
                new String[] {"format", "--ignore-formatted", "--config=" + arguments[0], "--cluster-id=" + arguments[1]
                },
                quiet);

        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(Utils.loadProps(arguments[0])), Time.SYSTEM);
        server.startup();
        Parent.reportReady();
        server.awaitShutdown();
    }
}
