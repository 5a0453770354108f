package dev.ordo.ops.admin;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ordo.client.Ordo;
import dev.ordo.client.Setting;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Confirmation;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.Ordering;
import dev.ordo.protocol.TopicDescription;
import dev.ordo.protocol.TopicPage;
import dev.ordo.protocol.TopicSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ordo topic}: the verbs for a topic as a whole. Those for one log extend {@link LogCommand}. */
@Command(name = "topic", description = "Create, look at, change, trim, fence and delete topics.")
public final class TopicCommand {
    /** A description is wanted most when some shards are down. */
    private static final Duration PATIENCE_WITH_LOGS = Duration.ofSeconds(5);

    record Description(@JsonUnwrapped TopicDescription topic, List<LogBounds> logs) {}

    private final Terminal terminal;

    public TopicCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** This command, with the verbs for one log beside its own. */
    public CommandLine withLogVerbs() {
        return new CommandLine(this)
                .addSubcommand(new TailCommand(terminal))
                .addSubcommand(new TrimCommand(terminal))
                .addSubcommand(new FenceCommand.Raise(terminal))
                .addSubcommand(new FenceCommand.Lift(terminal));
    }

    @Command(name = "create", description = "Create a topic. It is no error if it exists with these settings.")
    void create(
            @Parameters(paramLabel = "NAME", description = "Letters, digits, dots, dashes and underscores.")
                    String name,
            @Mixin Layout layout,
            @Mixin LiveSettings settings,
            @Mixin ClusterOptions cluster) {
        TopicSpec spec = settings.addTo(layout.toSpec());
        try (Ordo ordo = cluster.connect(terminal)) {
            TopicDescription topic = ordo.createTopic(name, spec).describe();
            cluster.print(terminal, topic, () -> TopicText.summary(List.of(topic)));
        }
    }

    @Command(name = "list", description = "List the topics.")
    void list(@Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            List<TopicDescription> topics = ordo.listTopics();
            if (topics.isEmpty() && !cluster.json()) {
                terminal.say("There are no topics yet. Make one with: ordo topic create NAME");
            } else {
                cluster.print(terminal, new TopicPage(topics, null), () -> TopicText.summary(topics));
            }
        }
    }

    @Command(name = "describe", description = "Show a topic's settings, and each shard's brokers, offsets and epoch.")
    void describe(
            @Parameters(paramLabel = "NAME", description = "The topic.") String name, @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            Topic topic = ordo.topic(name);
            TopicDescription now = topic.describe();
            List<LogBounds> logs = LogBounds.ofAll(topic, PATIENCE_WITH_LOGS);
            cluster.print(
                    terminal,
                    new Description(now, logs),
                    () -> TopicText.settings(now) + "\n" + TopicText.placement(now, logs));
            if (logs.stream().anyMatch(log -> log.tail() == null)) {
                terminal.warn("some logs did not answer: see ordo cluster status");
            }
        }
    }

    @Command(name = "alter", description = "Change settings of a topic that is in use. The others stay as they are.")
    void alter(
            @Parameters(paramLabel = "NAME", description = "The topic.") String name,
            @Mixin LiveSettings settings,
            @Option(
                            names = "--reset",
                            paramLabel = "SETTING",
                            split = ",",
                            description = "Restore a default, as in --reset retention-max-age.")
                    @Nullable
                    List<String> resets,
            @Mixin Waiting waiting,
            @Mixin Confirmation confirmation,
            @Mixin ClusterOptions cluster) {
        TopicSpec changes = settings.addTo(TopicSpec.defaults());
        Setting[] defaults = settings.besideResets(resets == null ? List.of() : resets);
        try (Ordo ordo = cluster.connect(terminal)) {
            Topic topic = ordo.topic(name);
            TopicDescription before = topic.describe();
            if (settings.shorten(before.retention())) {
                confirmation.require(
                        terminal,
                        "shortens the retention of topic '%s', and drops for good the records beyond it"
                                .formatted(name));
            }
            if (settings.replicas != null && settings.replicas > 0 && settings.replicas < before.replicas()) {
                confirmation.require(
                        terminal,
                        "leaves topic '%s' with %d of its %d replicas"
                                .formatted(name, settings.replicas, before.replicas()));
            }
            TopicDescription altered = topic.alter(changes, defaults);
            if (waiting.isAsked()) {
                waiting.untilSettled(ordo, terminal);
            } else if (altered.replicas() != before.replicas()) {
                terminal.say("Its replicas are moving. Follow them with: ordo cluster status");
            }
            TopicDescription now = waiting.isAsked() ? topic.describe() : altered;
            cluster.print(terminal, now, () -> TopicText.settings(now));
        }
    }

    @Command(name = "delete", description = "Delete a topic and all its records, for good.")
    void delete(
            @Parameters(paramLabel = "NAME", description = "The topic.") String name,
            @Mixin Confirmation confirmation,
            @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            confirmation.require(
                    terminal,
                    "deletes topic '%s' and all its records"
                            .formatted(ordo.topic(name).name()));
            ordo.deleteTopic(name);
            if (cluster.json()) {
                terminal.printJson(Map.of("deleted", name));
            } else {
                terminal.say("Deleted topic " + name + ".");
            }
        }
    }

    /** What is fixed at creation. */
    static final class Layout {
        @Option(names = "--ordering", paramLabel = "global|sharded", description = "Default: global for one shard.")
        @Nullable
        Ordering ordering;

        @Option(names = "--shards", paramLabel = "N", description = "Default: 1, or 6 if sharded.")
        @Nullable
        Integer shards;

        TopicSpec toSpec() {
            return new TopicSpec(new TopicSettings(ordering, shards, null, null));
        }
    }
}
