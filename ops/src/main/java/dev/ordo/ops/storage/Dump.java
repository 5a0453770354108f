package dev.ordo.ops.storage;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.ordo.broker.inspect.StoredShard;
import dev.ordo.broker.recordjson.Encoding;
import dev.ordo.broker.recordjson.RecordFields;
import dev.ordo.broker.recordjson.RecordWriter;
import dev.ordo.ops.terminal.Terminal;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** Prints shards' records as {@code ordo consume --format jsonl} does, and says on standard error what it leaves out. */
final class Dump {
    private final Terminal terminal;
    private final RecordFields fields = new RecordFields();
    private boolean intact = true;

    Dump(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Says whether it met no damage. */
    boolean print(List<StoredShard> shards) {
        try {
            JsonGenerator json =
                    new JsonFactory().createGenerator(terminal.out()).setRootValueSeparator(null);
            for (StoredShard shard : shards) {
                print(shard, json);
                json.flush();
                say(shard, whatFollows(shard));
            }
        } catch (IOException e) {
            throw terminal.outputFailure(e);
        }
        return intact;
    }

    private void print(StoredShard shard, JsonGenerator json) throws IOException {
        RecordWriter writer = new RecordWriter(json, Encoding.AUTO);
        int label = shard.isGlobal() ? RecordWriter.NO_SHARD : shard.id().shard();
        for (long offset = shard.startOffset(); offset < shard.nextOffset(); ) {
            StoredShard.Stretch stretch = shard.read(offset);
            for (Span span : stretch.spans()) {
                for (RecordCursor record = new RecordCursor(span); record.next(); ) {
                    writer.write(label, record.offset(), span.timestamp(), fieldsOf(record));
                    json.writeRaw('\n');
                }
            }
            if (stretch.damage() != null) {
                intact = false;
                json.flush();
                say(shard, "skipped damage at " + stretch.damage());
            }
            offset = stretch.nextOffset();
        }
    }

    private void say(StoredShard shard, String message) {
        terminal.say("shard %d of topic '%s': %s".formatted(shard.id().shard(), shard.topicName(), message));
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

    private String whatFollows(StoredShard shard) {
        long end = shard.nextOffset();
        OptionalLong later = shard.entriesBeyondCheckpoint();
        if (later.isEmpty()) {
            intact = false;
            return "the %s is damaged, so an unknown number of records from offset %d on are not shown"
                    .formatted(shard.hasLostCheckpoint() ? "checkpoint" : "journal", end);
        }
        return later.getAsLong() == 0
                ? "the checkpoint ends before offset %d, and the journal has no entries beyond it".formatted(end)
                : "%d journal entries beyond the checkpoint are not shown; they may hold records from offset %d on"
                        .formatted(later.getAsLong(), end);
    }
}
