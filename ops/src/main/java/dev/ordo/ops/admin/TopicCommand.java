package dev.ordo.ops.admin;

import dev.ordo.client.Ordo;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Confirmation;
import dev.ordo.ops.terminal.Table;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.BatchSettings;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicPage;
import dev.ordo.protocol.Units;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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
            @Mixin Confirmation confirmation,
            @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            confirmation.require(terminal, "deletes topic '%s' and all its records".formatted(ordo.topic(name).name()));
            ordo.deleteTopic(name);
            if (cluster.json()) {
                terminal.printJson(Map.of("deleted", name));
            } else {
                terminal.say("Deleted topic " + name + ".");
            }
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
