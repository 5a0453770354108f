package dev.ordo.broker.shard;

import dev.ordo.protocol.Message;
import io.netty.buffer.ByteBuf;
import java.util.List;

/**
 * A shard's last word on one of a producer's sequences, small enough to remember.
 *
 * @param offset where the records start, or else the log's next offset at the time
 * @param detail what the kind says
 */
record Answer(Kind kind, long offset, long detail) {
    /** Stored by position. */
    enum Kind {
        /** The detail is the records' time. */
        WRITTEN,
        /** An earlier append with the same key wrote the records. The detail is their time. */
        DUPLICATE,
        /** The detail is the new writer epoch. */
        EPOCH_SET,
        /** The detail is the writer epoch in force. */
        FENCED,
        /** The detail is the offset that was expected. */
        OFFSET_MISMATCH,
        /** The offset is that of the key's first use. */
        KEY_REUSED
    }

    private static final List<Kind> KINDS = List.of(Kind.values());

    static Answer readFrom(ByteBuf in) {
        return new Answer(KINDS.get(in.readByte()), in.readLong(), in.readLong());
    }

    void writeTo(ByteBuf out) {
        out.writeByte(KINDS.indexOf(kind)).writeLong(offset).writeLong(detail);
    }

    boolean isRefusal() {
        return kind == Kind.FENCED || kind == Kind.OFFSET_MISMATCH || kind == Kind.KEY_REUSED;
    }

    Message.Reply toReply(boolean resent) {
        return switch (kind) {
            case WRITTEN, DUPLICATE -> new Message.Appended(offset, detail, resent, kind == Kind.DUPLICATE);
            case EPOCH_SET -> new Message.Epoch(detail, offset);
            case FENCED -> Refusals.fenced(detail);
            case OFFSET_MISMATCH -> Refusals.offsetMismatch(detail, offset);
            case KEY_REUSED -> Refusals.keyReused(offset);
        };
    }
}
