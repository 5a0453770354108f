package dev.ordo.protocol;

import java.io.IOException;

/** A compression format for the records of a batch. Thread-safe. Its library is not loaded until it is used. */
interface Codec {
    /** Stands for a size that compressed bytes do not state. */
    long UNDECLARED = -1;

    /** Returns the bytes that were written to the start of {@code into}, which must have room for some growth. */
    int compress(byte[] plain, int offset, int length, byte[] into) throws IOException;

    /**
     * Returns the bytes that were written to the start of {@code into}, or -1 if they do not fit. It takes no longer
     * than it takes to fill {@code into}, whatever the input would expand to.
     */
    int expand(byte[] packed, int offset, int length, byte[] into) throws IOException;

    /** What the bytes claim that they expand to, from their first few, or {@link #UNDECLARED}. */
    long declaredSize(byte[] packed, int offset, int length);
}
