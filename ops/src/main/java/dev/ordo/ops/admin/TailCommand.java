package dev.ordo.ops.admin;

import dev.ordo.client.Topic;
import dev.ordo.ops.terminal.Terminal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;

/** {@code ordo topic tail}. */
@Command(name = "tail", description = "Show where a log starts and ends, and its writer epoch.")
final class TailCommand extends LogCommand {
    TailCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Topic topic) {
        List<LogBounds> logs = shard.logs(topic).entrySet().stream()
                .map(log -> new LogBounds(log.getKey(), log.getValue().tail()))
                .toList();
        Object json = shard.isOneLog(topic) ? Objects.requireNonNull(logs.get(0).tail()) : Map.of("logs", logs);
        cluster.print(terminal, json, () -> TopicText.bounds(logs));
    }
}
