package dev.ordo.ops.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import picocli.CommandLine.Option;

/** The question that a verb asks before it does what cannot be undone, and the option that answers it. */
public final class Confirmation {
    @Option(
            names = {"-y", "--yes"},
            description = "Go ahead without asking.")
    boolean yes;

    /** Never reads the answer from a pipe: in a script's loop, that would take the next line of its input. */
    public void require(Terminal terminal, String consequence) {
        if (yes) {
            return;
        }
        if (terminal.wiring().in() != Wiring.End.TERMINAL || terminal.wiring().err() != Wiring.End.TERMINAL) {
            throw Failure.usage("this %s: add --yes to go ahead".formatted(consequence));
        }
        terminal.err().print("This %s. Go ahead? [y/N] ".formatted(consequence));
        terminal.err().flush();
        try {
            String answer = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8)).readLine();
            if (answer == null || !answer.strip().matches("(?i)y|yes")) {
                throw new Failure("nothing was changed: answer y, or add --yes");
            }
        } catch (IOException e) {
            throw Failure.of("cannot read the answer", e);
        }
    }
}
