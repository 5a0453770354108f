package dev.ordo.storage.log;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.StorageException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Which segments make up a log, and where each ends. It names local files, so it means nothing on another replica.
 *
 * @param startOffset what lies before it is trimmed, though the first segment may begin earlier
 */
record Manifest(long startOffset, List<Extent> extents) {
    static final Manifest EMPTY = new Manifest(0, List.of());

    private static final int FORMAT = 1;
    private static final int HEADER_BYTES = 12;
    private static final int EXTENT_BYTES = 40;

    static Manifest decode(byte[] bytes) {
        ByteBuffer source = ByteBuffer.wrap(bytes);
        int format = bytes.length < HEADER_BYTES ? 0 : source.getInt();
        if (format > FORMAT) {
            throw StorageException.newerFormat("a shard log's manifest", format, FORMAT);
        }
        if (format < 1 || (bytes.length - HEADER_BYTES) % EXTENT_BYTES != 0) {
            throw new DamagedDataException("a shard log's manifest is malformed: refill the replica from a peer");
        }
        long startOffset = source.getLong();
        List<Extent> extents = new ArrayList<>();
        while (source.hasRemaining()) {
            extents.add(new Extent(
                    source.getLong(),
                    source.getLong(),
                    source.getLong(),
                    source.getInt(),
                    source.getInt(),
                    source.getLong()));
        }
        return new Manifest(startOffset, extents);
    }

    byte[] encode() {
        ByteBuffer target = ByteBuffer.allocate(HEADER_BYTES + extents.size() * EXTENT_BYTES);
        target.putInt(FORMAT).putLong(startOffset);
        for (Extent extent : extents) {
            target.putLong(extent.segmentId())
                    .putLong(extent.firstOffset())
                    .putLong(extent.nextOffset())
                    .putInt(extent.startPosition())
                    .putInt(extent.endPosition())
                    .putLong(extent.lastTimestamp());
        }
        return target.array();
    }

    long nextOffset() {
        return extents.isEmpty() ? startOffset : extents.get(extents.size() - 1).nextOffset();
    }
}
