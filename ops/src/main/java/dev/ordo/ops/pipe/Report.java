package dev.ordo.ops.pipe;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.ordo.client.Receipt;
import dev.ordo.client.Receipts;
import dev.ordo.ops.terminal.Failure;
import dev.ordo.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The last word of {@code ordo produce}, in JSON or as one line. */
record Report(
        String topic,
        @JsonUnwrapped Written written,
        long skipped,
        @JsonUnwrapped @Nullable Append append) {

    /** What an atomic append adds. It has a shard and offsets if it went to one log. */
    record Append(
            boolean duplicate,
            @Nullable Integer shard,
            @Nullable Long offset,
            @Nullable Long nextOffset) {
        static Append of(Receipts receipts, boolean isSharded) {
            Receipt first = receipts.get(0);
            return receipts.stream().allMatch(receipt -> receipt.shard() == first.shard())
                    ? new Append(
                            receipts.duplicate(),
                            isSharded ? first.shard() : null,
                            first.offset(),
                            receipts.nextOffset())
                    : new Append(receipts.duplicate(), null, null, null);
        }
    }

    String success() {
        String records = Written.count(written.records(), "record") + " to " + topic + place() + "." + skips();
        return append != null && append.duplicate()
                ? "Nothing new: this idempotency key has already written " + records
                : "Wrote " + records;
    }

    /** Doubt about any line decides the exit code, whatever stopped the command. */
    Failure addTo(Failure cause, boolean jsonWasPrinted) {
        String details = written.fitsASentence() || jsonWasPrinted ? "" : saveDetails();
        return new Failure(
                written.unknown().isEmpty() ? cause.exitCode() : Failure.OUTCOME_UNKNOWN,
                cause.getMessage() + ". " + written.sentence() + skips() + details);
    }

    private String place() {
        if (append == null || append.offset() == null) {
            return "";
        }
        return (append.shard() == null ? "" : ", shard " + append.shard())
                + ", at offset %d; the next offset is %d".formatted(append.offset(), append.nextOffset());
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
