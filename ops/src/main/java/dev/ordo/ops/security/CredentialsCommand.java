package dev.ordo.ops.security;

import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Terminal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ordo credentials}. */
@Command(
        name = "credentials",
        description = {
            "Make an authority, an admin token and brokers' certificates.",
            "Run again, it keeps the authority and the token, and renews or adds brokers."
        })
public final class CredentialsCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "DIR", description = "Where to keep them.")
    Path directory = Path.of("");

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "HOST",
            description = "For each broker, the name or IP address by which clients reach it; several with commas.")
    List<String> brokers = List.of();

    @Option(names = "--valid-for", paramLabel = "TIME", description = "How long the certificates last. Default: 730d.")
    Duration lifetime = Credentials.DEFAULT_LIFETIME;

    public CredentialsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (lifetime.toSeconds() < 1 || lifetime.compareTo(Authority.LIFETIME) > 0) {
            throw Failure.usage("--valid-for must lie between 1s and %dd".formatted(Authority.LIFETIME.toDays()));
        }
        List<List<String>> hosts = brokers.stream()
                .map(broker -> List.of(broker.strip().split("\\s*,\\s*", -1)))
                .toList();
        hosts.forEach(names -> names.forEach(Credentials::checkHost));
        List<BrokerFolder> folders = hosts.stream()
                .map(names -> Credentials.issue(directory, names, lifetime))
                .toList();
        folders.forEach(folder -> terminal.print(folder.path() + "\n"));
        terminal.say("Give each broker its folder, and start it with:");
        terminal.say("  " + String.join(" ", folders.get(0).serverFlags()));
        terminal.say("Clients need %s, and a token. The admin's is in %s."
                .formatted(directory.resolve(Credentials.CA), directory.resolve(Credentials.ADMIN_TOKEN)));
        terminal.say("Keep %s off the brokers: whoever has it can join the cluster."
                .formatted(directory.resolve(Credentials.CA_KEY)));
    }
}
