package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Walks the records of a {@link Span} in place, allocating nothing per record. Keys, values and headers are ranges of
 * {@link #array()}, and a length of -1 means null. A malformed record throws {@code invalid_request}.
 *
 * <p>A compressed batch is expanded into a new array when the cursor reaches it. So a cursor holds one such batch at a
 * time, however much its span expands to.
 */
public final class RecordCursor {
    private final ByteBuffer batches;

    /** Where in the buffer the batch after the current one starts. */
    private int nextBatch;

    private byte[] array;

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
        nextBatch = batches.position();
        array = batches.array();
        offset = span.firstOffset() - 1;
    }

    /** Reads every field of every record of a buffer's one batch. */
    static void validate(ByteBuffer batch) {
        int at = batch.position();
        RecordCursor records = new RecordCursor(new Span(0, RecordBatch.count(batch, at), 0, batch));
        if (RecordBatch.isCompressed(batch, at)) {
            records.enter(CompressedBatch.expandUntrusted(batch, at));
        }
        while (records.next()) {
            records.validateRecord();
        }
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

    /** Skips ahead, so that {@link #next} gives no record before {@code target}. It expands no batch that it skips. */
    public void skipTo(long target) {
        while (offset + 1 < target && (indexInBatch < batchCount || nextBatch < batches.limit())) {
            boolean between = indexInBatch == batchCount;
            int skippable = between ? RecordBatch.count(batches, nextBatch) : batchCount - indexInBatch;
            if (offset + skippable >= target) {
                next();
                continue;
            }
            offset += skippable;
            indexInBatch = batchCount;
            recordEnd = batchEnd;
            if (between) {
                nextBatch += RecordBatch.size(batches, nextBatch);
            }
        }
    }

    public long offset() {
        return offset;
    }

    /** What holds the current record. It can change with each {@link #next}, and its bytes never do. */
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
    private void validateRecord() {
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
        if (nextBatch == batches.limit()) {
            return false;
        }
        int bodyBytes = RecordBatch.size(batches, nextBatch) - RecordBatch.HEADER_BYTES;
        enter(
                RecordBatch.isCompressed(batches, nextBatch)
                        ? ByteBuffer.wrap(CompressedBatch.expand(batches, nextBatch))
                        : batches.slice(nextBatch + RecordBatch.HEADER_BYTES, bodyBytes));
        return true;
    }

    /** Moves to just before the first record of the next batch, given its records. */
    @SuppressWarnings("ByteBufferBackingArray") // batches live in heap buffers
    private void enter(ByteBuffer records) {
        array = records.array();
        recordEnd = records.arrayOffset();
        batchEnd = recordEnd + records.limit();
        batchCount = RecordBatch.count(batches, nextBatch);
        indexInBatch = 0;
        nextBatch += RecordBatch.size(batches, nextBatch);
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
        // Nearly every number in a record takes one byte or two.
        if (limit - start >= 2) {
            int first = array[start];
            int second = array[start + 1];
            if (first >= 0 || second >= 0) {
                int zigzag = first >= 0 ? first : (first & 0x7f) | (second << 7);
                position = start + (first >= 0 ? 1 : 2);
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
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
