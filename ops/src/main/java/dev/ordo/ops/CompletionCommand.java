package dev.ordo.ops;

import dev.ordo.ops.terminal.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code ordo completion}. */
@Command(
        name = CompletionCommand.NAME,
        description = "Print a script that completes this command in bash or zsh.",
        footer = "%nTo use it, add this to ~/.bashrc or ~/.zshrc: source <(ordo completion)")
final class CompletionCommand implements Runnable {
    static final String NAME = "completion";

    private final Terminal terminal;
    private final CommandLine ordo;

    /** The command must have all its verbs by the time that this one runs. */
    CompletionCommand(Terminal terminal, CommandLine ordo) {
        this.terminal = terminal;
        this.ordo = ordo;
    }

    @Override
    public void run() {
        terminal.print(AutoComplete.bash(ordo.getCommandName(), ordo));
    }
}
