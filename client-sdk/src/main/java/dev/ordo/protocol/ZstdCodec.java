package dev.ordo.protocol;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.util.Native;
import java.io.IOException;

/** Zstandard frames. They are expanded in one step, which needs no window, however large a one a frame asks for. */
final class ZstdCodec implements Codec {
    private static final int LEVEL = 3;

    private static volatile boolean loaded;

    /** The library unpacks its native code to a temporary file, which a hardened system may not let it run. */
    static void load() {
        try {
            if (!loaded) {
                Native.load();
                loaded = true;
            }
        } catch (LinkageError e) {
            String detail = "cannot load the zstd library (%s); use lz4, or set -DZstdTempFolder to a directory from"
                    + " which programs may run";
            throw ProblemException.invalid(
                    detail.formatted(String.valueOf(e.getMessage()).replace('\n', ' ')));
        }
    }

    @Override
    public int compress(byte[] plain, int offset, int length, byte[] into) throws IOException {
        try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
            return zstd.setLevel(LEVEL)
                    .setContentSize(true)
                    .compressByteArray(into, 0, into.length, plain, offset, length);
        } catch (ZstdException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public int expand(byte[] packed, int offset, int length, byte[] into) throws IOException {
        try (ZstdDecompressCtx zstd = new ZstdDecompressCtx()) {
            return zstd.decompressByteArray(into, 0, into.length, packed, offset, length);
        } catch (ZstdException e) {
            if (e.getErrorCode() == Zstd.errDstSizeTooSmall()) {
                return -1;
            }
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public long declaredSize(byte[] packed, int offset, int length) {
        // Zero is also the answer for a skippable frame, which says nothing about the frames after it.
        long size = length == 0 ? 0 : Zstd.getFrameContentSize(packed, offset, length);
        return size > 0 ? size : UNDECLARED;
    }
}
