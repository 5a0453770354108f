package dev.ordo.ops.admin;

import dev.ordo.client.Group;
import dev.ordo.client.Ordo;
import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.ClusterOptions;
import dev.ordo.ops.terminal.Confirmation;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.GroupStatus;
import dev.ordo.protocol.OffsetMove;
import dev.ordo.protocol.ResetTo;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ordo group}. */
@Command(name = "group", description = "List, describe, reset and delete a topic's consumer groups.")
public final class GroupCommand {
    record Reset(boolean dryRun, List<OffsetMove> shards) {}

    private final Terminal terminal;

    public GroupCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "list", description = "List a topic's groups, with their lag.")
    void list(
            @Parameters(paramLabel = "TOPIC", description = "The topic.") String topic, @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            List<GroupStatus> groups = ordo.topic(topic).groups();
            if (groups.isEmpty() && !cluster.json()) {
                terminal.say("There are no groups yet. Start one with: ordo consume %s --group NAME".formatted(topic));
            } else {
                cluster.print(terminal, Map.of("groups", groups), () -> GroupText.summary(groups));
            }
        }
    }

    @Command(name = "describe", description = "Show a group's member, committed offset and lag in each shard.")
    void describe(@Mixin Names names, @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            GroupStatus status = ordo.topic(names.topic).group(names.group).status();
            cluster.print(terminal, status, () -> GroupText.details(status));
        }
    }

    @Command(name = "reset", description = "Move a group's committed offsets. It must have no live member.")
    void reset(
            @Mixin Names names,
            @Mixin ResetOptions options,
            @Option(names = "--dry-run", description = "Only show what would move.") boolean dryRun,
            @Mixin Confirmation confirmation,
            @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            Topic topic = ordo.topic(names.topic);
            ResetTo to = options.target(topic);
            Group group = topic.group(names.group);
            List<OffsetMove> preview = group.previewReset(to);
            if (!dryRun) {
                confirmation.require(
                        terminal, "makes group '%s' %s".formatted(names.group, GroupText.consequence(preview)));
            }
            List<OffsetMove> moves = dryRun ? preview : group.reset(to);
            cluster.print(terminal, new Reset(dryRun, moves), () -> GroupText.moves(moves));
        }
    }

    @Command(name = "delete", description = "Forget a group and its offsets. It must have no live member.")
    void delete(@Mixin Names names, @Mixin Confirmation confirmation, @Mixin ClusterOptions cluster) {
        try (Ordo ordo = cluster.connect(terminal)) {
            Group group = ordo.topic(names.topic).group(names.group);
            confirmation.require(
                    terminal,
                    "forgets how far group '%s' has read"
                            .formatted(group.status().name()));
            group.delete();
            if (cluster.json()) {
                terminal.printJson(Map.of("deleted", names.group));
            } else {
                terminal.say("Deleted group " + names.group + ".");
            }
        }
    }

    static final class Names {
        @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic.")
        String topic = "";

        @Parameters(index = "1", paramLabel = "GROUP", description = "The group.")
        String group = "";
    }
}
