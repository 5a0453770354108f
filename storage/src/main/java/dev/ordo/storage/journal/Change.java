package dev.ordo.storage.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One record of the journal: a change to one group. It has a checksum of its own, so that an entry can be read back
 * without the rest of its frame, and so that callers do the checksumming before they queue for the disk.
 */
final class Change {
    static final int HEADER_BYTES = 34;

    /** Stored by position: add new types at the end. */
    enum Type {
        /** The entry at the index. A copy of a live entry is one too. */
        ENTRY,
        VOTE,
        /** Entries before the index are gone. */
        FIRST_INDEX,
        /** Entries after the index are gone. */
        LAST_INDEX,
        /** All entries are gone, and the next has the index. */
        RESET,
        REMOVAL
    }

    private static final Type[] TYPES = Type.values();
    private static final ByteBuffer NO_DATA = ByteBuffer.allocate(0);

    // Positions in the header, which starts with the checksum.
    private static final int LENGTH = 4;
    private static final int TYPE = 8;
    private static final int KIND = 9;
    private static final int REPLICA = 10;
    private static final int INDEX = 18;
    private static final int TERM = 26;

    private final ByteBuffer header;
    private final ByteBuffer data;

    private Change(ByteBuffer header, ByteBuffer data) {
        this.header = header;
        this.data = data;
    }

    static Change entry(long replica, JournalEntry entry) {
        return create(Type.ENTRY, entry.kind(), replica, entry.index(), entry.term(), entry.data());
    }

    static Change vote(long replica, Vote vote) {
        return create(
                Type.VOTE,
                (byte) 0,
                replica,
                0,
                vote.term(),
                ByteBuffer.wrap(vote.votedFor().getBytes(UTF_8)));
    }

    static Change marker(Type type, long replica, long index) {
        return create(type, (byte) 0, replica, index, 0, NO_DATA);
    }

    @SuppressWarnings("EnumOrdinal")
    private static Change create(Type type, byte kind, long replica, long index, long term, ByteBuffer data) {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES)
                .putInt(LENGTH, data.remaining())
                .put(TYPE, (byte) type.ordinal())
                .put(KIND, kind)
                .putLong(REPLICA, replica)
                .putLong(INDEX, index)
                .putLong(TERM, term);
        return new Change(header.putInt(0, checksumOf(header, data)), data);
    }

    /** Takes the next change from a buffer, without copying; null if those bytes are not an intact change. */
    static @Nullable Change parse(ByteBuffer source) {
        int start = source.position();
        if (source.remaining() < HEADER_BYTES) {
            return null;
        }
        int length = source.getInt(start + LENGTH);
        int type = Byte.toUnsignedInt(source.get(start + TYPE));
        if (length < 0 || length > source.remaining() - HEADER_BYTES || type >= TYPES.length) {
            return null;
        }
        Change change = new Change(source.slice(start, HEADER_BYTES), source.slice(start + HEADER_BYTES, length));
        source.position(start + change.size());
        return change.checksum() == checksumOf(change.header, change.data) ? change : null;
    }

    private static int checksumOf(ByteBuffer header, ByteBuffer data) {
        CRC32C crc = new CRC32C();
        crc.update(header.slice(LENGTH, HEADER_BYTES - LENGTH));
        crc.update(data.duplicate());
        return (int) crc.getValue();
    }

    int checksum() {
        return header.getInt(0);
    }

    Type type() {
        return TYPES[header.get(TYPE)];
    }

    byte kind() {
        return header.get(KIND);
    }

    long replica() {
        return header.getLong(REPLICA);
    }

    long index() {
        return header.getLong(INDEX);
    }

    long term() {
        return header.getLong(TERM);
    }

    Vote asVote() {
        return new Vote(term(), UTF_8.decode(data.duplicate()).toString());
    }

    ByteBuffer header() {
        return header;
    }

    ByteBuffer data() {
        return data;
    }

    int size() {
        return HEADER_BYTES + data.remaining();
    }
}
