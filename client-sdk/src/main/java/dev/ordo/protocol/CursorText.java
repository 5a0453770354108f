package dev.ordo.protocol;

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
 * What a cursor says, over HTTP and in the SDK alike: where a reader stands in each log that it reads.
 *
 * <p>As text it is the URL-safe base64 of: a version byte; the topic's id; the first shard and the turn, as two shorts;
 * for each log its offset less the one before, as a zigzag varint; and a CRC32C of all that and the topic's name. The
 * checksum keeps a mistyped cursor from moving a reader, and tells another topic's cursor from a recreated topic's.
 *
 * @param turn the log that the next page starts with
 * @param offsets per log, from the first shard on. They are not copied
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record CursorText(UUID topicId, int firstShard, int turn, long[] offsets) {
    private static final int VERSION = 1;

    /** Throws {@code invalid_request} for anything but a cursor of a topic of this name. */
    public static CursorText parse(String text, String topicName) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(text);
            int end = bytes.length - Integer.BYTES;
            ByteBuf in = Unpooled.wrappedBuffer(bytes);
            if (in.getInt(end) != checksum(Arrays.copyOf(bytes, end), topicName)) {
                throw notACursor(topicName);
            }
            if (in.writerIndex(end).readByte() != VERSION) {
                throw ProblemException.invalid("the cursor comes from a newer version of Ordo; upgrade this one");
            }
            UUID topicId = new UUID(in.readLong(), in.readLong());
            CursorText cursor =
                    new CursorText(topicId, in.readUnsignedShort(), in.readUnsignedShort(), readOffsets(in));
            if (cursor.turn >= cursor.offsets.length
                    || Arrays.stream(cursor.offsets).anyMatch(offset -> offset < 0)) {
                throw notACursor(topicName);
            }
            return cursor;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw notACursor(topicName);
        }
    }

    public String toText(String topicName) {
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

    /** Whether it is for exactly these logs. */
    public boolean covers(int first, int logs) {
        return firstShard == first && offsets.length == logs;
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
