package dev.ordo.ops.storage;

import dev.ordo.broker.inspect.StoredLog;
import dev.ordo.broker.recordjson.Encoding;
import dev.ordo.broker.recordjson.RecordWriter;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.OptionalLong;

/** Prints logs' records as {@code ordo consume --format jsonl} does, and says on standard error what it leaves out. */
final class Dump {
    private final Terminal terminal;
    private boolean intact = true;

    Dump(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Says whether it met no damage. */
    boolean print(List<? extends StoredLog> logs) {
        try {
            OutputStream json = new BufferedOutputStream(terminal.out());
            for (StoredLog log : logs) {
                print(log, json);
                json.flush();
                say(log, whatFollows(log));
            }
        } catch (IOException e) {
            throw terminal.outputFailure(e);
        }
        return intact;
    }

    private void print(StoredLog log, OutputStream json) throws IOException {
        RecordWriter writer = new RecordWriter(Encoding.AUTO);
        int label = log.label().orElse(RecordWriter.NO_SHARD);
        for (long offset = log.startOffset(); offset < log.nextOffset(); ) {
            StoredLog.Stretch stretch = log.read(offset);
            for (Span span : stretch.spans()) {
                RecordCursor record = new RecordCursor(span);
                record.skipTo(offset);
                while (record.next()) {
                    writer.write(label, span.timestamp(), record);
                    writer.writeByte('\n');
                    json.write(writer.array(), 0, writer.size());
                    writer.truncate(0);
                }
            }
            if (stretch.damage() != null) {
                intact = false;
                json.flush();
                say(log, "skipped damage at " + stretch.damage());
            }
            offset = stretch.nextOffset();
        }
    }

    private void say(StoredLog log, String message) {
        terminal.say(log.title() + ": " + message);
    }

    private String whatFollows(StoredLog log) {
        long end = log.nextOffset();
        OptionalLong later = log.entriesBeyondCheckpoint();
        if (later.isEmpty()) {
            intact = false;
            return "the %s is damaged, so an unknown number of records from offset %d on are not shown"
                    .formatted(log.hasLostCheckpoint() ? "checkpoint" : "journal", end);
        }
        return later.getAsLong() == 0
                ? "the checkpoint ends before offset %d, and the journal has no entries beyond it".formatted(end)
                : "%d journal entries beyond the checkpoint are not shown; they may hold records from offset %d on"
                        .formatted(later.getAsLong(), end);
    }
}
