package dev.ordo.broker.embedded;

import dev.ordo.broker.process.FreePorts;
import java.nio.file.Path;
import java.util.List;

/** For tests in other packages that need a broker in a new JVM. */
public final class OwnProcess {
    private OwnProcess() {}

    /** The broker keeps its data in the folder {@code data} of its home, and its temporary files beside that. */
    public static List<String> arguments(Path home) {
        return BrokerMain.arguments(home, FreePorts.first(1), false);
    }
}
