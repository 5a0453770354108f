package dev.ordo.ops.faults.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ordo.ops.faults.check.Replica;
import dev.ordo.ops.faults.history.Content;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.ops.faults.history.Run;
import dev.ordo.protocol.RecordCursor;
import dev.ordo.protocol.Span;
import dev.ordo.storage.CheckpointFile;
import dev.ordo.storage.RecentBytes;
import dev.ordo.storage.log.Excerpt;
import dev.ordo.storage.log.ShardLog;
import dev.ordo.storage.log.ShardLogOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Reads a stopped broker's own records. Through a running one, they would be the leader's. */
public final class StoredReplicas {
    private StoredReplicas() {}

    public static Replica read(BrokerProcess broker, UUID topicId, Log log) throws IOException {
        String prefix = "shard-" + topicId + "-" + log.shard() + "-r";
        List<Path> folders;
        try (Stream<Path> all = Files.list(broker.directory().resolve("replicas"))) {
            folders = all.filter(folder -> folder.getFileName().toString().startsWith(prefix))
                    .toList();
        }
        if (folders.size() != 1) {
            throw new IOException("it has the replicas " + folders);
        }
        ByteBuffer checkpoint =
                ByteBuffer.wrap(new CheckpointFile(folders.get(0)).load().orElseThrow());
        checkpoint.position(1 + 3 * Long.BYTES);
        byte[] manifest = null;
        for (int part = 0; part < 3; part++) {
            manifest = new byte[checkpoint.getInt()];
            checkpoint.get(manifest);
        }
        Run.Builder runs = new Run.Builder();
        try (ShardLog stored = ShardLog.open(folders.get(0), ShardLogOptions.DEFAULT, new RecentBytes(0), manifest)) {
            for (long next = 0; next < stored.nextOffset(); ) {
                for (Excerpt excerpt : stored.read(next, 1 << 20)) {
                    add(
                            runs,
                            log,
                            new Span(excerpt.firstOffset(), excerpt.count(), excerpt.timestamp(), excerpt.payload()));
                    next = excerpt.nextOffset();
                }
            }
        }
        return new Replica(broker.id(), log, runs.build());
    }

    private static void add(Run.Builder runs, Log log, Span span) {
        for (RecordCursor record = new RecordCursor(span); record.next(); ) {
            String key = text(record, record.keyOffset(), record.keyLength());
            String value = text(record, record.valueOffset(), record.valueLength());
            runs.add(record.offset(), Content.identify(log, key, value, record.headers()), span.timestamp());
        }
    }

    private static String text(RecordCursor record, int offset, int length) {
        return length < 0 ? null : new String(record.array(), offset, length, UTF_8);
    }
}
