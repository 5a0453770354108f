package dev.ordo.broker.shard;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.ProblemException;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.storage.StorageException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A shard's Raft entry: a version, the leader's time, the commands, and then their batches back to back. Kept apart from
 * the commands, the batches can go to the shard log as one slice.
 *
 * @param batches those of all the {@link Command.Append}s, in order
 */
record ShardEntry(long timestamp, List<Command> commands, ByteBuffer batches) {
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 1 + Long.BYTES + Integer.BYTES;
    private static final long ANY_EPOCH = -1;

    private static final byte APPEND = 1;
    private static final byte REGISTER = 2;
    private static final byte SEAL = 3;
    private static final byte FENCE = 4;
    private static final byte TRIM = 5;
    private static final byte AGE_KEYS = 6;

    static ByteBuffer encode(long timestamp, List<? extends Command> commands) {
        ByteBuf listed = Unpooled.buffer(2 * commands.size());
        commands.forEach(command -> write(command, listed));
        ByteBuffer entry = ByteBuffer.allocate(HEADER_BYTES + listed.readableBytes() + bytes(commands))
                .put(VERSION)
                .putLong(timestamp)
                .putInt(listed.readableBytes())
                .put(listed.nioBuffer());
        return putBatches(entry, commands).flip();
    }

    static ShardEntry decode(ByteBuffer entry) {
        try {
            StorageException.requireFormat("a shard's entry", entry.get(), VERSION);
            long timestamp = entry.getLong();
            ByteBuffer listed = take(entry, entry.getInt());
            ByteBuffer batches = entry.slice();
            List<Command> commands = new ArrayList<>();
            while (listed.hasRemaining()) {
                commands.add(read(listed, entry));
            }
            return new ShardEntry(timestamp, commands, batches);
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new StorageException("A shard's entry is shorter than it declares.");
        } catch (ProblemException e) {
            throw new StorageException("A shard's entry holds a malformed append: " + e.getMessage());
        }
    }

    /** The batches of these commands of the entry, back to back. It copies only if some were left out. */
    ByteBuffer batchesOf(List<Command.Append> accepted) {
        int bytes = bytes(accepted);
        return bytes == batches.remaining()
                ? batches
                : putBatches(ByteBuffer.allocate(bytes), accepted).flip();
    }

    private static void write(Command command, ByteBuf out) {
        if (command instanceof Command.Append append) {
            append.terms().writeTo(out.writeByte(APPEND));
            if (append.terms().key() != null) {
                out.writeInt(append.keyLimit());
            }
        } else if (command instanceof Command.Fence fence) {
            out.writeByte(FENCE).writeLong(fence.producerId()).writeInt(fence.sequence());
            out.writeBoolean(fence.lift()).writeLong(requireNonNullElse(fence.ifEpoch(), ANY_EPOCH));
        } else if (command instanceof Command.Trim trim) {
            out.writeByte(TRIM).writeLong(trim.before());
        } else if (command instanceof Command.AgeKeys age) {
            out.writeByte(AGE_KEYS).writeLong(age.round()).writeLong(age.elapsedMillis());
            out.writeInt(age.revision()).writeLong(age.windowMillis());
        } else {
            out.writeByte(command instanceof Command.Register ? REGISTER : SEAL);
        }
    }

    private static Command read(ByteBuffer in, ByteBuffer batches) {
        return switch (in.get()) {
            case APPEND -> {
                AppendTerms terms = AppendTerms.readFrom(in);
                yield new Command.Append(takeBatch(batches), terms, terms.key() == null ? 0 : in.getInt());
            }
            case REGISTER -> new Command.Register();
            case SEAL -> new Command.Seal();
            case FENCE -> new Command.Fence(in.getLong(), in.getInt(), in.get() != 0, ifEpoch(in.getLong()));
            case TRIM -> new Command.Trim(in.getLong());
            case AGE_KEYS -> new Command.AgeKeys(in.getLong(), in.getLong(), in.getInt(), in.getLong());
            default -> throw new StorageException("A shard's entry holds an unknown command.");
        };
    }

    private static @Nullable Long ifEpoch(long stored) {
        return stored == ANY_EPOCH ? null : stored;
    }

    private static ByteBuffer takeBatch(ByteBuffer batches) {
        int size = RecordBatch.size(batches, batches.position());
        if (size < RecordBatch.HEADER_BYTES) {
            throw new StorageException("A shard's entry holds a batch that is shorter than its header.");
        }
        return take(batches, size);
    }

    private static ByteBuffer take(ByteBuffer in, int length) {
        ByteBuffer slice = in.slice(in.position(), Objects.checkIndex(length, in.remaining() + 1));
        in.position(in.position() + length);
        return slice;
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
