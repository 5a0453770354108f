package dev.ordo.broker.shard;

import dev.ordo.protocol.Message;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.raft.StateMachine;
import dev.ordo.storage.StorageException;
import dev.ordo.storage.log.ShardLog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A shard's state machine. Offsets and duplicates are decided here, in log order, and not when a request arrives: only
 * then does every replica decide alike, whichever entries a leader change let through.
 */
final class ShardState implements StateMachine<List<Message.Reply>> {
    private static final byte VERSION = 1;

    private final ShardLog log;
    private final Runnable changed;
    private final ProducerSequences producers = new ProducerSequences();
    /** Never goes back, whatever the leaders' clocks do. */
    private long nowMillis;

    private volatile boolean sealed;

    /** Runs {@code changed} whenever a reader that waits at the tail has something to learn. */
    ShardState(ShardLog log, Runnable changed) {
        this.log = log;
        this.changed = changed;
    }

    /** Safe on any thread. */
    boolean isSealed() {
        return sealed;
    }

    /** Safe on any thread. */
    Message.Bounds bounds() {
        return new Message.Bounds(log.startOffset(), log.nextOffset(), 0);
    }

    /** Returns one reply per command. */
    @Override
    public List<Message.Reply> apply(ByteBuffer bytes) {
        ShardEntry entry = ShardEntry.decode(bytes);
        nowMillis = Math.max(nowMillis, entry.timestamp());
        List<Message.Reply> replies = new ArrayList<>(entry.commands().size());
        List<Command.Append> accepted = new ArrayList<>(entry.commands().size());
        int records = 0;
        for (Command command : entry.commands()) {
            if (sealed || command instanceof Command.Seal) {
                sealed = true;
                replies.add(Refusals.DELETED);
            } else if (command instanceof Command.Append append) {
                long offset = log.nextOffset() + records;
                Message.Reply instead = producers.admit(
                        RecordBatch.producerId(append.batch(), 0),
                        RecordBatch.baseSequence(append.batch(), 0),
                        append.records(),
                        offset,
                        nowMillis);
                if (instead == null) {
                    accepted.add(append);
                    records += append.records();
                }
                replies.add(instead == null ? new Message.Appended(offset, nowMillis, false) : instead);
            } else {
                replies.add(new Message.Registered(producers.register(nowMillis)));
            }
        }
        if (records > 0) {
            log.append(nowMillis, records, entry.batchesOf(accepted));
        }
        if (records > 0 || sealed) {
            changed.run();
        }
        return replies;
    }

    @Override
    public byte[] save() {
        ByteBuf out = Unpooled.buffer().writeByte(VERSION).writeBoolean(sealed).writeLong(nowMillis);
        producers.writeTo(out);
        return ByteBufUtil.getBytes(out);
    }

    @Override
    public void restore(byte[] state) {
        ByteBuf in = Unpooled.wrappedBuffer(state);
        try {
            StorageException.requireFormat("a shard's state", in.readByte(), VERSION);
            sealed = in.readBoolean();
            nowMillis = in.readLong();
            producers.readFrom(in);
        } catch (IndexOutOfBoundsException e) {
            throw new StorageException("A shard's state is shorter than it declares.");
        }
    }
}
