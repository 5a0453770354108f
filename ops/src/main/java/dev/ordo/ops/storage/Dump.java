package dev.ordo.ops.storage;

import dev.ordo.broker.inspect.StoredShard;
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

/** Prints shards' records as {@code ordo consume --format jsonl} does, and says on standard error what it leaves out. */
final class Dump {
    private final Terminal terminal;
    private boolean intact = true;

    Dump(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Says whether it met no damage. */
    boolean print(List<StoredShard> shards) {
        try {
            OutputStream json = new BufferedOutputStream(terminal.out());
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

    private void print(StoredShard shard, OutputStream json) throws IOException {
        RecordWriter writer = new RecordWriter(Encoding.AUTO);
        int label = shard.isGlobal() ? RecordWriter.NO_SHARD : shard.id().shard();
        for (long offset = shard.startOffset(); offset < shard.nextOffset(); ) {
            StoredShard.Stretch stretch = shard.read(offset);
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
                say(shard, "skipped damage at " + stretch.damage());
            }
            offset = stretch.nextOffset();
        }
    }

    private void say(StoredShard shard, String message) {
        terminal.say("shard %d of topic '%s': %s".formatted(shard.id().shard(), shard.topicName(), message));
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
