package dev.ordo.ops.terminal;

import dev.ordo.client.ClientOptions;
import dev.ordo.client.Ordo;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every verb that talks to a cluster. */
public final class ClusterOptions {
    private static final String DEFAULT_URL = "http://127.0.0.1:7400";
    private static final int LAST_IN_HELP = 100;

    @Option(
            names = "--url",
            order = LAST_IN_HELP,
            paramLabel = "URLS",
            description = {"A broker, or several with commas.", "Default: ORDO_URL, or else " + DEFAULT_URL + "."})
    @Nullable
    String url;

    @Option(
            names = "--timeout",
            order = LAST_IN_HELP,
            paramLabel = "TIME",
            description = "How long to retry through trouble. Default: 30s.")
    Duration timeout = ClientOptions.defaults().deadline();

    @Option(names = "--json", order = LAST_IN_HELP, description = "Print JSON.")
    boolean json;

    public Ordo connect(Terminal terminal) {
        String variable = terminal.environment().getOrDefault("ORDO_URL", "");
        String urls = url != null ? url : variable.isBlank() ? DEFAULT_URL : variable;
        return Ordo.connect(urls, ClientOptions.defaults().withDeadline(timeout));
    }

    /** Prints a result in the form that was asked for. */
    public void print(Terminal terminal, Object asJson, Supplier<String> asText) {
        if (json) {
            terminal.printJson(asJson);
        } else {
            terminal.print(asText.get());
        }
    }

    public Duration timeout() {
        return timeout;
    }

    public boolean json() {
        return json;
    }
}
