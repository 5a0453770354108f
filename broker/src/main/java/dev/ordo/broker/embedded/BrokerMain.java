package dev.ordo.broker.embedded;

import dev.ordo.broker.Broker;
import dev.ordo.broker.BrokerConfig;
import dev.ordo.broker.StartupException;
import dev.ordo.broker.process.FreePorts;
import dev.ordo.broker.process.Parent;
import dev.ordo.storage.file.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;

/** The child JVM of an {@link EmbeddedBroker}, and how to start it. */
final class BrokerMain {
    private static final List<String> JVM_FLAGS = List.of(
            // What Chronicle Queue needs.
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "-Dsun.misc.unsafe.memory.access=allow",
            // A test is over before the optimizing compiler would pay.
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx512m",
            "-XX:+ExitOnOutOfMemoryError");

    /** The application's own configuration might have two processes write to one log file. */
    private static final List<String> SILENCE = List.of(
            "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider", "-Dslf4j.internal.verbosity=ERROR");

    private static final long JOURNAL_BYTES = 64 << 20;
    private static final long SEGMENT_BYTES = 8 << 20;
    private static final int DELETE_ATTEMPTS = 5;

    private BrokerMain() {}

    static List<String> arguments(Path home, int port, boolean logs) {
        List<String> arguments = new ArrayList<>(JVM_FLAGS);
        arguments.addAll(logs ? List.of() : SILENCE);
        try {
            arguments.add("@" + ClassPath.ofThisLibrary().writeArgumentFile(home.resolve("class-path")));
        } catch (IOException e) {
            throw new StartupException("cannot write to " + home + ": " + e.getMessage(), e);
        }
        // Libraries unpack native code there, and a killed process would leave it behind.
        arguments.add("-Djava.io.tmpdir=" + home);
        arguments.addAll(List.of(BrokerMain.class.getName(), home.toString(), Integer.toString(port)));
        return arguments;
    }

    public static void main(String[] arguments) {
        Path home = Path.of(arguments[0]);
        int port = Integer.parseInt(arguments[1]);
        Parent.haltWhenGone(() -> deleteAndHalt(home));
        // Ctrl-C reaches both processes, and the parent then closes nothing.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> deleteAndHalt(home)));
        try {
            Broker broker = Broker.start(BrokerConfig.builder(home.resolve("data"))
                    .listen(FreePorts.HOST + ":" + port)
                    .peerListen(FreePorts.HOST + ":" + (port + FreePorts.PEER_PORT_DISTANCE))
                    .journalBytes(JOURNAL_BYTES)
                    .segmentBytes(SEGMENT_BYTES)
                    .build());
            broker.ready().join();
            Parent.reportReady();
            broker.stopped().join();
        } catch (RuntimeException | LinkageError e) {
            Throwable cause = e instanceof CompletionException && e.getCause() != null ? e.getCause() : e;
            cause.printStackTrace();
            System.out.println(Parent.ERROR_PREFIX + (cause instanceof StartupException ? cause.getMessage() : cause));
        }
        halt();
    }

    /** The broker is not stopped first, as nothing of it is worth waiting for. So it may add a file meanwhile. */
    private static synchronized void deleteAndHalt(Path home) {
        for (int attempt = 0; attempt < DELETE_ATTEMPTS; attempt++) {
            try {
                Disk.deleteTree(home);
                break;
            } catch (RuntimeException changedMeanwhile) {
                // Try again. There is nobody left to tell.
            }
        }
        halt();
    }

    /** Waits for a deletion that has begun. */
    private static synchronized void halt() {
        Runtime.getRuntime().halt(1);
    }
}
