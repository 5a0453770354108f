package dev.ordo.ops.pipe;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The last word of {@code ordo produce}, in JSON or as one line. */
record Report(String topic, long skipped, @JsonUnwrapped Written written) {
    String success() {
        return "Wrote %s to %s.%s".formatted(Written.count(written.records(), "record"), topic, skips());
    }

    /** Doubt about any line decides the exit code, whatever stopped the command. */
    Failure addTo(Failure cause, boolean jsonWasPrinted) {
        String details = written.fitsASentence() || jsonWasPrinted ? "" : saveDetails();
        return new Failure(
                written.unknown().isEmpty() ? cause.exitCode() : Failure.OUTCOME_UNKNOWN,
                cause.getMessage() + ". " + written.sentence() + skips() + details);
    }

    private String skips() {
        return skipped == 0 ? "" : " Skipped " + Written.count(skipped, "line") + ".";
    }

    /** The command cannot be run again to get them. */
    private String saveDetails() {
        try {
            Path file = Files.write(Files.createTempFile("ordo-produce-", ".json"), Json.write(this));
            return " The exact lines are in " + file + ".";
        } catch (IOException e) {
            return " " + Failure.of("The exact lines could not be saved", e).getMessage() + ".";
        }
    }
}
