package dev.ordo.broker.http.read;

import dev.ordo.broker.http.exchange.Target;
import dev.ordo.protocol.ProblemException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;

/**
 * Where a reader stands in each log that it reads. A read moves it in place.
 *
 * <p>As text it is the URL-safe base64 of: a version byte; the topic's id; the first shard and the turn, as two shorts;
 * for each log its offset less the one before, as a zigzag varint; and a CRC32C of all that and the topic's name. The
 * checksum keeps a mistyped cursor from moving a reader, and tells another topic's cursor from a recreated topic's.
 */
final class Cursor {
    private static final int VERSION = 1;

    private final UUID topicId;
    private final int firstShard;
    private final long[] offsets;

    /** The log that the next page starts with. */
    private int turn;

    Cursor(UUID topicId, int firstShard, long[] offsets) {
        this.topicId = topicId;
        this.firstShard = firstShard;
        this.offsets = offsets;
    }

    static Cursor parse(String text, String topicName) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(text);
            int end = bytes.length - Integer.BYTES;
            ByteBuf in = Unpooled.wrappedBuffer(bytes);
            if (in.getInt(end) != checksum(Arrays.copyOf(bytes, end), topicName)) {
                throw notACursor(topicName);
            }
            if (in.writerIndex(end).readByte() != VERSION) {
                throw ProblemException.invalid("the cursor comes from a newer broker; upgrade this one");
            }
            UUID topicId = new UUID(in.readLong(), in.readLong());
            int firstShard = in.readUnsignedShort();
            int turn = in.readUnsignedShort();
            Cursor cursor = new Cursor(topicId, firstShard, readOffsets(in));
            if (turn >= cursor.logs() || Arrays.stream(cursor.offsets).anyMatch(offset -> offset < 0)) {
                throw notACursor(topicName);
            }
            cursor.turn = turn;
            return cursor;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw notACursor(topicName);
        }
    }

    String toText(String topicName) {
        ByteBuf out = Unpooled.buffer(32 + 4 * offsets.length)
                .writeByte(VERSION)
                .writeLong(topicId.getMostSignificantBits())
                .writeLong(topicId.getLeastSignificantBits())
                .writeShort(firstShard)
                .writeShort(turn);
        long previous = 0;
        for (long offset : offsets) {
            long difference = offset - previous;
            long rest = (difference << 1) ^ (difference >> 63);
            for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
                out.writeByte((int) (rest | 0x80));
            }
            out.writeByte((int) rest);
            previous = offset;
        }
        out.writeInt(checksum(ByteBufUtil.getBytes(out), topicName));
        return Base64.getUrlEncoder().withoutPadding().encodeToString(ByteBufUtil.getBytes(out));
    }

    Cursor copy() {
        Cursor copy = new Cursor(topicId, firstShard, offsets.clone());
        copy.turn = turn;
        return copy;
    }

    UUID topicId() {
        return topicId;
    }

    int logs() {
        return offsets.length;
    }

    long offset(int log) {
        return offsets[log];
    }

    void moveTo(int log, long offset) {
        offsets[log] = offset;
    }

    int turn() {
        return turn;
    }

    void giveTurnTo(int log) {
        turn = log % offsets.length;
    }

    void requireCovers(Target target) {
        if (firstShard != target.firstShard() || offsets.length != target.logs()) {
            String shardPath = offsets.length == 1 ? "/shards/" + firstShard : "";
            throw ProblemException.invalid("the cursor belongs to /v1/topics/%s%s/records; use it there"
                    .formatted(target.route().name(), shardPath));
        }
    }

    private static long[] readOffsets(ByteBuf in) {
        LongStream.Builder offsets = LongStream.builder();
        long offset = 0;
        while (in.isReadable()) {
            long zigzag = 0;
            byte part;
            int shift = 0;
            do {
                part = in.readByte();
                zigzag |= (part & 0x7FL) << shift;
                shift += 7;
            } while (part < 0);
            offset += (zigzag >>> 1) ^ -(zigzag & 1);
            offsets.add(offset);
        }
        return offsets.build().toArray();
    }

    private static int checksum(byte[] bytes, String topicName) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        crc.update(topicName.getBytes(StandardCharsets.UTF_8));
        return (int) crc.getValue();
    }

    private static ProblemException notACursor(String topicName) {
        return ProblemException.invalid(
                "this is not a cursor of topic '" + topicName + "'; pass the 'cursor' of its last page, unchanged");
    }
}
