package dev.ordo.protocol;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;

/** All that can be said on a stream, between a client and a broker or between two brokers. */
public sealed interface Message {
    /** The version of the stream protocol, as {@link Hello} states it. */
    int VERSION = 1;

    /** Is answered by exactly one {@link Reply} with the same id, in any order. */
    sealed interface LogRequest extends Message {
        LogId log();
    }

    sealed interface Reply extends Message {}

    /** Can answer any request, and ends a subscription. An outcome in it describes this attempt alone. */
    record Failed(Problem problem) implements Reply {}

    /** Asks for a producer id, which is good for this log only. */
    record Register(LogId log) implements LogRequest {}

    record Registered(long producerId) implements Reply {}

    /** Appends one stamped batch. A repeat of one of its producer's recent batches gets the first answer. */
    record Append(LogId log, ByteBuffer batch) implements LogRequest {}

    /** The batch is durable, and its first record is at {@code offset}. */
    record Appended(long offset, long timestamp, boolean duplicate) implements Reply {}

    /** Asks for the log's bounds, linearizably. */
    record Tail(LogId log) implements LogRequest {}

    record Bounds(long startOffset, long nextOffset) implements Reply {}

    /** Asks, linearizably, for the first offset whose time is not before {@code timestamp}; else the tail. */
    record Locate(LogId log, long timestamp) implements LogRequest {}

    record Located(long offset) implements Reply {}

    /**
     * Reads from {@code offset}, and waits up to {@code waitMillis} if that is the tail.
     *
     * @param maxBytes exceeded by the first span if need be; 0 asks for no spans, only for the tail
     * @param fresh whether spans that reach the tail must cover all that was acknowledged before this request
     */
    record Fetch(LogId log, long offset, int maxBytes, int waitMillis, boolean fresh) implements LogRequest {}

    /**
     * Consecutive spans. The first contains the offset that was asked for, and may start before it.
     *
     * @param nextOffset the log's tail, which may lie beyond these spans
     */
    record Records(long nextOffset, List<Span> spans) implements Reply {
        /** The bytes of all the batches: what this message takes from a subscription's credit. */
        public int batchBytes() {
            int bytes = 0;
            for (Span span : spans) {
                bytes += span.batches().remaining();
            }
            return bytes;
        }
    }

    /** Has the broker push {@link Records} under this frame's id for as long as the credit is above zero. */
    record Subscribe(LogId log, long offset, int credit) implements Message {}

    record Credit(int bytes) implements Message {}

    record Unsubscribe() implements Message {}

    /** A broker's first message. */
    record Hello(int version, UUID clusterId, int brokerId) implements Message {}

    /** Shows that a broker with nothing to say is alive. */
    record Heartbeat() implements Message {}

    /** Says that this log's requests are being forwarded, and where they could go instead. */
    record Leader(LogId log, int brokerId, String url) implements Message {}
}
