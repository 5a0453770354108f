package dev.ordo.ops.security;

import dev.ordo.client.Ordo;
import dev.ordo.client.TokenSpec;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Confirmation;
import dev.ordo.ops.terminal.Table;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.NewToken;
import dev.ordo.protocol.Right;
import dev.ordo.protocol.TokenDescription;
import dev.ordo.protocol.TokenList;
import dev.ordo.protocol.TokenRequest;
import dev.ordo.protocol.WhoAmI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ordo token}. */
@Command(name = "token", description = "Create, list and revoke tokens.")
public final class TokenCommand {
    private final Terminal terminal;

    public TokenCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "create", description = "Make a token, and print its secret, this once.")
    void create(
            @Parameters(paramLabel = "NAME", description = "Who will use it.") String name,
            @Option(
                            names = "--rights",
                            required = true,
                            split = ",",
                            paramLabel = "RIGHT",
                            description = "Some of monitor, read, write and admin, with commas.")
                    List<Right> rights,
            @Option(
                            names = "--prefix",
                            defaultValue = "",
                            paramLabel = "TEXT",
                            description = "Only for topics whose names start so. Default: all.")
                    String prefix,
            @Option(names = "--expires-in", paramLabel = "TIME", description = "Default: never.") @Nullable
                    Duration lifetime,
            @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            NewToken made = ordo.tokens().create(name, new TokenSpec(rights, prefix, lifetime));
            cluster.print(terminal, made, () -> made.secret() + "\n");
            if (!cluster.json()) {
                terminal.say("Created token %s, with %s on %s. Its secret is not shown again."
                        .formatted(name, rightsText(made.token().rights()), topicsText(prefix)));
            }
        }
    }

    @Command(name = "list", description = "List the tokens, without their secrets.")
    void list(@Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            List<TokenDescription> tokens = ordo.tokens().list();
            if (tokens.isEmpty() && !cluster.json()) {
                terminal.say("There are no tokens yet. Make one with: ordo token create NAME --rights read,write");
            } else {
                cluster.print(terminal, new TokenList(tokens), () -> table(tokens));
            }
        }
    }

    @Command(name = "revoke", description = "End a token, and its open streams, on every broker in contact.")
    void revoke(
            @Parameters(paramLabel = "NAME", description = "The token's name.") String name,
            @Mixin Confirmation confirmation,
            @Mixin ClusterOptions cluster) {
        confirmation.require(terminal, "locks out whoever uses token '%s'".formatted(TokenRequest.checkName(name)));
        try (Ordo ordo = cluster.connect(terminal)) {
            ordo.tokens().revoke(name);
            if (cluster.json()) {
                terminal.printJson(Map.of("revoked", name));
            } else {
                terminal.say("Revoked token " + name + ".");
            }
        }
    }

    @Command(name = "whoami", description = "Show what your own token may do.")
    void whoAmI(@Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            WhoAmI self = ordo.tokens().whoAmI();
            cluster.print(
                    terminal,
                    self,
                    () -> self.secured()
                            ? "%s: %s on %s; expires: %s\n"
                                    .formatted(
                                            self.name(),
                                            rightsText(self.rights()),
                                            topicsText(self.prefix()),
                                            timeText(self.expiresAt()))
                            : "This broker asks for no token: anyone may do anything.\n");
        }
    }

    private static String table(List<TokenDescription> tokens) {
        Table table = new Table("NAME", "RIGHTS", "TOPICS", "CREATED", "EXPIRES");
        for (TokenDescription token : tokens) {
            table.add(
                    token.name(),
                    rightsText(token.rights()),
                    token.prefix() + "*",
                    timeText(token.createdAt()),
                    timeText(token.expiresAt()) + (token.hasExpired(System.currentTimeMillis()) ? " (expired)" : ""));
        }
        return table.text();
    }

    private static String rightsText(List<Right> rights) {
        return rights.stream().map(Right::toString).collect(Collectors.joining(","));
    }

    private static String topicsText(String prefix) {
        return prefix.isEmpty() ? "all topics" : "topics that start with '" + prefix + "'";
    }

    private static String timeText(@Nullable Long millis) {
        return millis == null
                ? "never"
                : Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
