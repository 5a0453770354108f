package dev.ordo.ops.terminal;

import dev.ordo.client.ClientOptions;
import dev.ordo.client.Ordo;
import dev.ordo.protocol.Secrets;
import java.nio.file.Path;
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
    Duration timeout = ClientOptions.DEFAULT_DEADLINE;

    @Option(
            names = "--ca",
            order = LAST_IN_HELP,
            paramLabel = "FILE",
            description = {"The authorities to trust for https, as PEM.", "Default: ORDO_CA, or else Java's own."})
    @Nullable
    Path ca;

    @Option(
            names = "--token-file",
            order = LAST_IN_HELP,
            paramLabel = "FILE",
            description = "Read the token from a file. Default: it is ORDO_TOKEN.")
    @Nullable
    Path tokenFile;

    @Option(names = "--insecure", order = LAST_IN_HELP, description = "Send the token over http to other machines.")
    boolean insecure;

    @Option(names = "--json", order = LAST_IN_HELP, description = "Print JSON.")
    boolean json;

    public Ordo connect(Terminal terminal) {
        String variable = terminal.environment().getOrDefault("ORDO_URL", "");
        String urls = url != null ? url : variable.isBlank() ? DEFAULT_URL : variable;
        return Ordo.connect(urls, clientOptions(terminal));
    }

    private ClientOptions clientOptions(Terminal terminal) {
        ClientOptions options = ClientOptions.from(terminal.environment()).withDeadline(timeout);
        if (ca != null) {
            options = options.withCa(ca);
        }
        if (tokenFile != null) {
            options = options.withToken(Secrets.readToken(tokenFile));
        }
        return insecure ? options.withTokenInClear() : options;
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
