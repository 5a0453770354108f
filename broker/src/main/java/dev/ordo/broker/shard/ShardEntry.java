package dev.ordo.broker.shard;

import dev.ordo.protocol.RecordBatch;
import dev.ordo.storage.StorageException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A shard's Raft entry: a version, the leader's time, a tag per command, and then the commands' batches back to back. With
 * the tags kept apart, the batches can go to the shard log as one slice.
 *
 * @param batches those of all the {@link Command.Append}s, in order
 */
record ShardEntry(long timestamp, List<Command> commands, ByteBuffer batches) {
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 1 + Long.BYTES + Integer.BYTES;
    private static final byte APPEND = 1;
    private static final byte REGISTER = 2;
    private static final byte SEAL = 3;

    static ByteBuffer encode(long timestamp, List<? extends Command> commands) {
        ByteBuffer entry = ByteBuffer.allocate(HEADER_BYTES + commands.size() + bytes(commands))
                .put(VERSION)
                .putLong(timestamp)
                .putInt(commands.size());
        for (Command command : commands) {
            entry.put(
                    command instanceof Command.Append ? APPEND : command instanceof Command.Register ? REGISTER : SEAL);
        }
        return putBatches(entry, commands).flip();
    }

    static ShardEntry decode(ByteBuffer entry) {
        try {
            return parse(entry);
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new StorageException("A shard's entry is shorter than it declares.");
        }
    }

    private static ShardEntry parse(ByteBuffer entry) {
        StorageException.requireFormat("a shard's entry", entry.get(), VERSION);
        long timestamp = entry.getLong();
        int count = entry.getInt();
        int first = entry.position() + Objects.checkIndex(count, entry.remaining() + 1);
        List<Command> commands = new ArrayList<>(count);
        for (int at = first; commands.size() < count; ) {
            Command command = switch (entry.get()) {
                case APPEND -> new Command.Append(batchAt(entry, at));
                case REGISTER -> new Command.Register();
                case SEAL -> new Command.Seal();
                default -> throw new StorageException("A shard's entry holds an unknown command.");
            };
            commands.add(command);
            at += command.bytes();
        }
        return new ShardEntry(timestamp, commands, entry.slice(first, entry.limit() - first));
    }

    private static ByteBuffer batchAt(ByteBuffer entry, int at) {
        int size = RecordBatch.size(entry, at);
        if (size < RecordBatch.HEADER_BYTES) {
            throw new StorageException("A shard's entry holds a batch that is shorter than its header.");
        }
        return entry.slice(at, size);
    }

    /** The batches of these commands of the entry, back to back. It copies only if some were left out. */
    ByteBuffer batchesOf(List<Command.Append> accepted) {
        int bytes = bytes(accepted);
        return bytes == batches.remaining()
                ? batches
                : putBatches(ByteBuffer.allocate(bytes), accepted).flip();
    }

    private static int bytes(List<? extends Command> commands) {
        int bytes = 0;
        for (Command command : commands) {
            bytes += command.bytes();
        }
        return bytes;
    }

    private static ByteBuffer putBatches(ByteBuffer out, List<? extends Command> commands) {
        for (Command command : commands) {
            if (command instanceof Command.Append append) {
                out.put(append.batch().duplicate());
            }
        }
        return out;
    }
}
