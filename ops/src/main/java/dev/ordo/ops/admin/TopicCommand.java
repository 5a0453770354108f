package dev.ordo.ops.admin;

import dev.ordo.client.Ordo;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.ops.terminal.Table;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicPage;
import dev.ordo.protocol.Units;
import java.io.Console;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ordo topic}. */
@Command(name = "topic", description = "Create, list, describe and delete topics.")
public final class TopicCommand {
    private final Terminal terminal;

    public TopicCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "create", description = "Create a topic. It is no error if it exists with these settings.")
    void create(@Parameters(paramLabel = "NAME") String name, @Mixin NewTopic settings, @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            TopicDescription topic = ordo.createTopic(name, settings.toSpec()).describe();
            if (cluster.json()) {
                terminal.printJson(topic);
            } else {
                terminal.print(summary(List.of(topic)));
            }
        }
    }

    @Command(name = "list", description = "List the topics.")
    void list(@Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            List<TopicDescription> topics = ordo.listTopics();
            if (cluster.json()) {
                terminal.printJson(new TopicPage(topics, null));
            } else if (topics.isEmpty()) {
                terminal.say("There are no topics yet. Make one with: ordo topic create NAME");
            } else {
                terminal.print(summary(topics));
            }
        }
    }

    @Command(name = "describe", description = "Show a topic's settings, and where its shards are.")
    void describe(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            TopicDescription topic = ordo.topic(name).describe();
            if (cluster.json()) {
                terminal.printJson(topic);
            } else {
                terminal.print(summary(List.of(topic)) + "\n" + details(topic));
            }
        }
    }

    @Command(name = "delete", description = "Delete a topic and all its records, for good.")
    void delete(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = {"-y", "--yes"},
                            description = "Do not ask.")
                    boolean yes,
            @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            if (!yes) {
                confirmDeletion(ordo.topic(name).name());
            }
            ordo.deleteTopic(name);
            if (cluster.json()) {
                terminal.printJson(Map.of("deleted", name));
            } else {
                terminal.say("Deleted topic " + name + ".");
            }
        }
    }

    /** Never reads the answer from a pipe: in a script's loop, that would take the next line of its input. */
    @SuppressWarnings("SystemConsoleNull") // The exception is Java 22 to 24, which have a console even on a pipe.
    private static void confirmDeletion(String name) {
        Console console = System.console();
        if (console == null) {
            throw Failure.usage("deleting '%s' destroys its records: add --yes to go ahead".formatted(name));
        }
        String answer = console.readLine("Delete topic '%s' and all its records? [y/N] ", name);
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new Failure("nothing was deleted: answer y, or add --yes");
        }
    }

    private static String summary(List<TopicDescription> topics) {
        Table table = new Table("topic", "ordering", "shards", "replicas");
        topics.forEach(topic -> table.add(topic.name(), topic.ordering().jsonName(), topic.shards(), topic.replicas()));
        return table.text();
    }

    private static String details(TopicDescription topic) {
        Table shards = new Table("shard", "leader", "replicas");
        for (TopicDescription.Placement shard : topic.placement()) {
            shards.add(shard.shard(), Objects.toString(shard.leader(), "none"), shard.replicas());
        }
        BatchSettings batch = topic.batch();
        return "id: %s\nbatch: linger %d ms, at most %d records and %s\n\n%s"
                .formatted(
                        topic.id(),
                        batch.lingerMs(),
                        batch.maxRecords(),
                        Units.formatSize(batch.maxBytes()),
                        shards.text());
    }
}
