package dev.ordo.broker.shard;

import static java.util.Objects.requireNonNullElse;

import dev.ordo.broker.shard.Answer.Kind;
import dev.ordo.broker.shard.ProducerSequences.Producer;
import dev.ordo.protocol.AppendTerms;
import dev.ordo.protocol.IdempotencyKey;
import dev.ordo.protocol.Message;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.RecordBatch;
import dev.ordo.raft.StateMachine;
import dev.ordo.storage.StorageException;
import dev.ordo.storage.log.ShardLog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A shard's state machine. Offsets, duplicates, fences and conditions are decided here, in log order, and not when a
 * request arrives: only then does every replica decide alike, whichever entries a leader change let through.
 */
final class ShardState implements StateMachine<List<Message.Reply>>, LogState {
    private static final byte VERSION = 1;

    private final ShardLog log;
    private final Runnable changed;
    private final ProducerSequences producers = new ProducerSequences();
    private final WriterFence fence = new WriterFence();
    private final IdempotencyKeys keys = new IdempotencyKeys();
    /** Never goes back, whatever the leaders' clocks do. */
    private long nowMillis;

    private volatile boolean sealed;
    private volatile Length length = Length.ZERO;
    private volatile Message.Bounds bounds;

    /** Runs {@code changed} whenever a reader that waits at the tail has something to learn. */
    ShardState(ShardLog log, Runnable changed) {
        this.log = log;
        this.changed = changed;
        bounds = new Message.Bounds(log.startOffset(), log.nextOffset(), WriterFence.NO_FENCE);
    }

    @Override
    public boolean isSealed() {
        return sealed;
    }

    @Override
    public Message.Bounds bounds() {
        return bounds;
    }

    /** Safe on any thread. */
    Length length() {
        return length;
    }

    IdempotencyKeys keys() {
        return keys;
    }

    /** Returns one reply per command. */
    @Override
    public List<Message.Reply> apply(ByteBuffer bytes) {
        ShardEntry entry = ShardEntry.decode(bytes);
        nowMillis = Math.max(nowMillis, entry.timestamp());
        Draft draft = new Draft(entry.commands().size());
        List<Message.Reply> replies = new ArrayList<>(entry.commands().size());
        for (Command command : entry.commands()) {
            replies.add(decide(command, draft));
        }
        int records = Math.toIntExact(draft.nextOffset - log.nextOffset());
        if (records > 0) {
            ByteBuffer batches = entry.batchesOf(draft.accepted);
            Length longer = new Length(draft.nextOffset, length.bytes() + batches.remaining());
            log.append(nowMillis, records, batches);
            length = longer;
        }
        if (draft.startOffset > log.startOffset()) {
            log.trim(draft.startOffset);
        }
        bounds = draft.bounds();
        if (records > 0 || sealed) {
            changed.run();
        }
        return replies;
    }

    private Message.Reply decide(Command command, Draft draft) {
        if (sealed || command instanceof Command.Seal) {
            sealed = true;
            return Refusals.DELETED;
        }
        if (command instanceof Command.Append append) {
            return append(append, draft);
        }
        if (command instanceof Command.Fence change) {
            return fence(change, draft);
        }
        if (command instanceof Command.Trim trim) {
            return trim(trim.before(), draft);
        }
        if (command instanceof Command.AgeKeys round) {
            keys.age(round);
            return draft.bounds();
        }
        return new Message.Registered(producers.register(nowMillis));
    }

    private Message.Reply append(Command.Append append, Draft draft) {
        Producer producer = producers.use(RecordBatch.producerId(append.batch(), 0), nowMillis);
        if (producer == null) {
            return Refusals.UNKNOWN_PRODUCER;
        }
        int sequence = RecordBatch.baseSequence(append.batch(), 0);
        Message.Reply outOfTurn = producer.replyOutOfTurn(sequence, append.records());
        if (outOfTurn != null) {
            return outOfTurn;
        }
        Answer answer = inPlaceOfWriting(append.terms(), producer, draft.nextOffset);
        if (answer == null) {
            IdempotencyKey key = append.terms().key();
            if (key != null) {
                if (keys.size() >= append.keyLimit()) {
                    // Not the last word: the producer may send this sequence again.
                    return Refusals.noRoomForKeys(append.keyLimit());
                }
                keys.add(key, draft.nextOffset, nowMillis);
            }
            answer = new Answer(Kind.WRITTEN, draft.nextOffset, nowMillis);
            draft.accepted.add(append);
            draft.nextOffset += append.records();
        }
        return producer.settle(sequence, append.records(), answer);
    }

    /** Null if nothing speaks against the append. A key is tried first, or a repeated success would look like a conflict. */
    private @Nullable Answer inPlaceOfWriting(AppendTerms terms, Producer producer, long nextOffset) {
        Answer refusalBefore = terms.independent() ? null : producer.lastRefusal();
        if (refusalBefore != null) {
            return refusalBefore;
        }
        IdempotencyKey key = terms.key();
        KeyTable.Use first = key == null ? null : keys.find(key);
        if (key != null && first != null) {
            Kind kind = first.digest() == key.digest() ? Kind.DUPLICATE : Kind.KEY_REUSED;
            return new Answer(kind, first.offset(), first.timestamp());
        }
        if (requireNonNullElse(terms.epoch(), WriterFence.NO_FENCE) != fence.epoch()) {
            return new Answer(Kind.FENCED, nextOffset, fence.epoch());
        }
        Long expected = terms.nextOffset();
        return expected != null && expected != nextOffset
                ? new Answer(Kind.OFFSET_MISMATCH, nextOffset, expected)
                : null;
    }

    private Message.Reply fence(Command.Fence change, Draft draft) {
        Producer producer = producers.use(change.producerId(), nowMillis);
        if (producer == null) {
            return Refusals.UNKNOWN_PRODUCER;
        }
        Message.Reply outOfTurn = producer.replyOutOfTurn(change.sequence(), 1);
        if (outOfTurn != null) {
            return outOfTurn;
        }
        boolean allowed = change.ifEpoch() == null || change.ifEpoch() == fence.epoch();
        if (allowed && change.lift()) {
            fence.lift();
        } else if (allowed) {
            fence.raise();
        }
        Answer answer = new Answer(allowed ? Kind.EPOCH_SET : Kind.FENCED, draft.nextOffset, fence.epoch());
        return producer.settle(change.sequence(), 1, answer);
    }

    private static Message.Reply trim(long before, Draft draft) {
        if (before > draft.nextOffset) {
            return Refusals.notWritten(Problem.offsetBeyondTail(before, draft.nextOffset));
        }
        draft.startOffset = Math.max(draft.startOffset, before);
        return draft.bounds();
    }

    @Override
    public byte[] save() {
        ByteBuf head = Unpooled.buffer()
                .writeByte(VERSION)
                .writeBoolean(sealed)
                .writeLong(nowMillis)
                .writeLong(length.bytes());
        fence.writeTo(head);
        producers.writeTo(head);
        // The keys can take megabytes, so they go straight to where they stay.
        byte[] state = new byte[head.readableBytes() + keys.storedBytes()];
        keys.writeTo(Unpooled.wrappedBuffer(state).clear().writeBytes(head));
        return state;
    }

    @Override
    public void restore(byte[] state) {
        ByteBuf in = Unpooled.wrappedBuffer(state);
        try {
            StorageException.requireFormat("a shard's state", in.readByte(), VERSION);
            sealed = in.readBoolean();
            nowMillis = in.readLong();
            length = new Length(log.nextOffset(), in.readLong());
            fence.readFrom(in);
            producers.readFrom(in);
            keys.readFrom(in);
        } catch (IndexOutOfBoundsException e) {
            throw new StorageException("A shard's state is malformed, or shorter than it declares.");
        }
        bounds = new Draft(0).bounds();
    }

    /**
     * The log as the commands of an entry have left it so far. It is written once, when all are decided. The start offset
     * is for replies alone: a replica that was filled by a copy may start later than the others.
     */
    private final class Draft {
        final List<Command.Append> accepted;
        long startOffset = log.startOffset();
        long nextOffset = log.nextOffset();

        Draft(int commands) {
            accepted = new ArrayList<>(commands);
        }

        Message.Bounds bounds() {
            return new Message.Bounds(startOffset, nextOffset, fence.epoch());
        }
    }
}
