package dev.ordo.ops.storage;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ordo.broker.recordjson.Encoding;
import dev.ordo.broker.recordjson.RecordFields;
import dev.ordo.broker.recordjson.RecordWriter;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import dev.ordo.storage.log.DamagedRangeException;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.LogInspection;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** Prints shards' records as {@code ordo consume --format jsonl} does, and says on standard error what it leaves out. */
final class Dump {
    private static final int READ_BYTES = 256 << 10;

    private final Terminal terminal;
    private final RecordFields fields = new RecordFields();
    private boolean intact = true;

    Dump(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Says whether it met no damage. */
    boolean print(List<Contents.Shard> shards) {
        try {
            JsonGenerator json =
                    new JsonFactory().createGenerator(terminal.out()).setRootValueSeparator(null);
            for (Contents.Shard shard : shards) {
                print(shard, json);
                json.flush();
                terminal.say(shard.title() + ": " + whatFollows(shard));
            }
        } catch (IOException e) {
            throw Terminal.outputFailure(e);
        }
        return intact;
    }

    private void print(Contents.Shard shard, JsonGenerator json) throws IOException {
        LogInspection log = shard.replica().log();
        RecordWriter writer = new RecordWriter(json, Encoding.AUTO);
        int label = shard.isGlobal() ? RecordWriter.NO_SHARD : shard.log().shard();
        for (long offset = log.startOffset(); offset < log.nextOffset(); ) {
            try {
                for (Excerpt excerpt : log.read(offset, READ_BYTES)) {
                    RecordCursor record = new RecordCursor(
                            new Span(excerpt.firstOffset(), excerpt.count(), excerpt.timestamp(), excerpt.payload()));
                    while (record.next()) {
                        writer.write(label, record.offset(), excerpt.timestamp(), fieldsOf(record));
                        json.writeRaw('\n');
                    }
                    offset = excerpt.nextOffset();
                }
            } catch (DamagedRangeException e) {
                json.flush();
                terminal.say("%s: skipped damage at %s".formatted(shard.title(), e.range()));
                intact = false;
                offset = e.range().end();
            }
        }
    }

    private RecordFields fieldsOf(RecordCursor record) {
        fields.clear();
        if (record.keyLength() >= 0) {
            fields.key().set(record.array(), record.keyOffset(), record.keyLength());
        }
        if (record.valueLength() >= 0) {
            fields.value().set(record.array(), record.valueOffset(), record.valueLength());
        }
        fields.headers().addAll(record.headers());
        return fields;
    }

    private String whatFollows(Contents.Shard shard) {
        long end = shard.replica().log().nextOffset();
        OptionalLong later = shard.replica().entriesBeyondCheckpoint();
        if (later.isEmpty()) {
            intact = false;
            return "the %s is damaged, so an unknown number of records from offset %d on are not shown"
                    .formatted(shard.replica().hasLostCheckpoint() ? "checkpoint" : "journal", end);
        }
        return later.getAsLong() == 0
                ? "the checkpoint ends before offset %d, and the journal has no entries beyond it".formatted(end)
                : "%d journal entries beyond the checkpoint are not shown; they may hold records from offset %d on"
                        .formatted(later.getAsLong(), end);
    }
}
