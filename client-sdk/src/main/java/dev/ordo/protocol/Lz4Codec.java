package dev.ordo.protocol;

import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream.BLOCKSIZE;
import net.jpountz.lz4.LZ4FrameOutputStream.FLG;
import net.jpountz.xxhash.XXHashFactory;

/**
 * The LZ4 frame format, with independent blocks. The library's "safe" classes are plain Java: they check every bound,
 * and use neither native code nor {@code Unsafe}, about which newer JVMs warn.
 */
final class Lz4Codec implements Codec {
    private static final int MAGIC = 0x184D2204;
    private static final int FLAGS_AT = 4;
    private static final int SIZE_FLAG = 1 << 3;
    private static final int SIZE_AT = 6;

    @Override
    public int compress(byte[] plain, int offset, int length, byte[] into) throws IOException {
        ByteBufOutputStream packed =
                new ByteBufOutputStream(Unpooled.wrappedBuffer(into).clear());
        try (OutputStream out = new LZ4FrameOutputStream(
                packed,
                BLOCKSIZE.SIZE_64KB,
                length,
                LZ4Factory.safeInstance().fastCompressor(),
                XXHashFactory.safeInstance().hash32(),
                FLG.Bits.BLOCK_INDEPENDENCE,
                FLG.Bits.CONTENT_SIZE)) {
            out.write(plain, offset, length);
        }
        return packed.writtenBytes();
    }

    @Override
    public int expand(byte[] packed, int offset, int length, byte[] into) throws IOException {
        try (InputStream in = new LZ4FrameInputStream(
                new ByteArrayInputStream(packed, offset, length),
                LZ4Factory.safeInstance().safeDecompressor(),
                XXHashFactory.safeInstance().hash32())) {
            int size = in.readNBytes(into, 0, into.length);
            return in.read() < 0 ? size : -1;
        }
    }

    @Override
    public long declaredSize(byte[] packed, int offset, int length) {
        ByteBuffer frame = ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN);
        boolean declared = length >= SIZE_AT + Long.BYTES
                && frame.getInt(offset) == MAGIC
                && (frame.get(offset + FLAGS_AT) & SIZE_FLAG) != 0;
        return declared ? Math.max(frame.getLong(offset + SIZE_AT), UNDECLARED) : UNDECLARED;
    }
}
