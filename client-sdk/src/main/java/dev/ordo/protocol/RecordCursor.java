package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Walks the records of a {@link Span} in place, allocating nothing. Keys, values and headers are ranges of {@link
 * #array()}, and a length of -1 means null. A malformed record throws {@code invalid_request}.
 */
public final class RecordCursor {
    private final ByteBuffer batches;
    private final byte[] array;
    private final int arrayOffset;
    private final int end;

    // All positions are indexes into the array.
    private int position;
    private int recordEnd;
    private int batchEnd;
    private int batchCount;
    private int indexInBatch;
    private long offset;

    private int keyOffset;
    private int keyLength;
    private int valueOffset;
    private int valueLength;
    private int headersOffset;
    private int headerCount;
    private int headersLeft;
    private int headerNameOffset;
    private int headerNameLength;
    private int headerValueOffset;
    private int headerValueLength;

    /** Starts before the span's first record. Its batches must have passed {@link RecordBatch#verify}. */
    @SuppressWarnings("ByteBufferBackingArray") // batches live in heap buffers
    public RecordCursor(Span span) {
        batches = span.batches();
        array = batches.array();
        arrayOffset = batches.arrayOffset();
        end = arrayOffset + batches.limit();
        batchEnd = arrayOffset + batches.position();
        recordEnd = batchEnd;
        offset = span.firstOffset() - 1;
    }

    /** Moves to the next record, if there is one. */
    public boolean next() {
        if (indexInBatch == batchCount && !enterBatch()) {
            return false;
        }
        position = recordEnd;
        int length = varint(batchEnd);
        if (length < 1 || length > batchEnd - position) {
            throw RecordBatch.malformed("a record runs past its end");
        }
        recordEnd = position + length;
        position++; // attributes
        varlong(recordEnd); // timestamp delta
        if (varint(recordEnd) != indexInBatch++) {
            throw RecordBatch.malformed("its offset deltas must count up from 0");
        }
        keyLength = fieldLength();
        keyOffset = skip(keyLength);
        valueLength = fieldLength();
        valueOffset = skip(valueLength);
        headerCount = varint(recordEnd);
        headersLeft = headerCount;
        headersOffset = position;
        offset++;
        return true;
    }

    /** Skips ahead, by whole batches where it can, so that {@link #next} gives no record before {@code target}. */
    public void skipTo(long target) {
        while (offset + 1 < target && (indexInBatch < batchCount || enterBatch())) {
            int restOfBatch = batchCount - indexInBatch;
            if (offset + restOfBatch < target) {
                offset += restOfBatch;
                indexInBatch = batchCount;
                recordEnd = batchEnd;
            } else {
                next();
            }
        }
    }

    public long offset() {
        return offset;
    }

    public byte[] array() {
        return array;
    }

    public int keyOffset() {
        return keyOffset;
    }

    public int keyLength() {
        return keyLength;
    }

    public int valueOffset() {
        return valueOffset;
    }

    public int valueLength() {
        return valueLength;
    }

    public int headerCount() {
        return headerCount;
    }

    /** Moves to the current record's next header, if there is one. */
    public boolean nextHeader() {
        if (headersLeft <= 0) {
            return false;
        }
        headersLeft--;
        headerNameLength = fieldLength();
        if (headerNameLength < 0) {
            throw RecordBatch.malformed("a header has no name");
        }
        headerNameOffset = skip(headerNameLength);
        headerValueLength = fieldLength();
        headerValueOffset = skip(headerValueLength);
        return true;
    }

    public int headerNameOffset() {
        return headerNameOffset;
    }

    public int headerNameLength() {
        return headerNameLength;
    }

    public int headerValueOffset() {
        return headerValueOffset;
    }

    public int headerValueLength() {
        return headerValueLength;
    }

    /** Copies of all the current record's headers. */
    public List<Header> headers() {
        if (headerCount == 0) {
            return List.of();
        }
        position = headersOffset;
        headersLeft = headerCount;
        List<Header> headers = new ArrayList<>();
        while (nextHeader()) {
            byte[] value = headerValueLength < 0
                    ? null
                    : Arrays.copyOfRange(array, headerValueOffset, headerValueOffset + headerValueLength);
            headers.add(new Header(new String(array, headerNameOffset, headerNameLength, UTF_8), value));
        }
        return Collections.unmodifiableList(headers);
    }

    /** Checks what {@link #next} did not need to look at. */
    void validateRecord() {
        long content = (long) Math.max(keyLength, 0) + Math.max(valueLength, 0);
        while (nextHeader()) {
            content += headerNameLength + Math.max(headerValueLength, 0);
            if (!Utf8.isValid(array, headerNameOffset, headerNameLength)) {
                throw RecordBatch.malformed("a header's name is not UTF-8");
            }
        }
        if (headerCount < 0 || position != recordEnd) {
            throw RecordBatch.malformed("a record's length does not match its fields");
        }
        Limits.checkRecordBytes(content);
    }

    private boolean enterBatch() {
        if (recordEnd != batchEnd) {
            throw RecordBatch.malformed("bytes follow its last record");
        }
        if (batchEnd == end) {
            return false;
        }
        int at = batchEnd - arrayOffset;
        recordEnd = batchEnd + RecordBatch.HEADER_BYTES;
        batchEnd += RecordBatch.size(batches, at);
        batchCount = RecordBatch.count(batches, at);
        indexInBatch = 0;
        return true;
    }

    private int fieldLength() {
        int length = varint(recordEnd);
        if (length < -1 || length > recordEnd - position) {
            throw RecordBatch.malformed("a field runs past the end of its record");
        }
        return length;
    }

    /** Steps over a field, and returns where it began. */
    private int skip(int length) {
        int start = position;
        position += Math.max(length, 0);
        return start;
    }

    private int varint(int limit) {
        int start = position;
        long value = varlong(limit);
        if (position - start > 5 || value != (int) value) {
            throw RecordBatch.malformed("a number is too long");
        }
        return (int) value;
    }

    private long varlong(int limit) {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE && position < limit; shift += 7) {
            byte part = array[position++];
            zigzag |= (long) (part & 0x7f) << shift;
            if (part >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw RecordBatch.malformed("a number does not end");
    }
}
