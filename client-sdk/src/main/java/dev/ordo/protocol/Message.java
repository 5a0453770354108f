package dev.ordo.protocol;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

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

    /**
     * Appends one stamped batch. A repeat of one of its producer's recent batches gets the first answer, even if that was
     * a {@linkplain ErrorCode#isVerdict verdict} against it.
     */
    record Append(LogId log, ByteBuffer batch, AppendTerms terms) implements LogRequest {
        public Append(LogId log, ByteBuffer batch) {
            this(log, batch, AppendTerms.NONE);
        }
    }

    /**
     * The records are durable, and the first is at {@code offset}.
     *
     * @param resent whether the log had answered this producer's sequence before
     * @param duplicate whether an earlier append with the same idempotency key wrote them
     */
    record Appended(long offset, long timestamp, boolean resent, boolean duplicate) implements Reply {
        /** For a batch that is no duplicate. */
        public Appended(long offset, long timestamp, boolean resent) {
            this(offset, timestamp, resent, false);
        }
    }

    /**
     * Raises the writer epoch, or lifts the fence. It takes one of a producer's sequences, as an independent batch of one
     * record would, so a repeat gets the first answer and changes nothing.
     *
     * @param ifEpoch the epoch that must be in force, where 0 stands for no fence; null takes any
     */
    record Fence(
            LogId log,
            long producerId,
            int sequence,
            boolean lift,
            @Nullable Long ifEpoch) implements LogRequest {
        public Fence {
            AppendTerms.checkNotNegative("if.epoch", ifEpoch);
        }
    }

    /** Answers a {@link Fence} with the epoch that it set, 0 if it lifted, and the log's tail at that moment. */
    record Epoch(long epoch, long nextOffset) implements Reply {}

    /** Drops the records before an offset, and is answered by {@link Bounds}. Safe to repeat. */
    record Trim(LogId log, long before) implements LogRequest {}

    /** Asks for the log's bounds, linearizably. */
    record Tail(LogId log) implements LogRequest {}

    /** The writer epoch is 0 while no fence is up. */
    record Bounds(long startOffset, long nextOffset, long epoch) implements Reply {}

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

    /**
     * From a shard to its topic's sequencer, and never from a client: the shard has committed so many records and bytes.
     * It is answered once a cut covers the record at {@code shardOffset}.
     */
    record Order(UUID topicId, int shard, long records, long bytes, long shardOffset) implements LogRequest {
        @Override
        public LogId log() {
            return LogId.sequencerOf(topicId);
        }
    }

    /**
     * So many records of the shard, from {@code shardOffset} on, are in the topic from {@code offset} on.
     *
     * @param hasRoom whether the sequencer has the disk space for more cuts
     */
    record Ordered(long shardOffset, int count, long offset, long timestamp, boolean hasRoom) implements Reply {
        public boolean holds(long inShard) {
            return inShard >= shardOffset && inShard < shardOffset + count;
        }

        /** The shard's answer to an append among these records, as the topic's. */
        public Appended place(Appended inShard) {
            return new Appended(
                    offset + (inShard.offset() - shardOffset), timestamp, inShard.resent(), inShard.duplicate());
        }
    }

    /** A call to the coordinator of the topic's consumer groups. */
    record Coordinate(UUID topicId, GroupCall call) implements LogRequest {
        @Override
        public LogId log() {
            return LogId.coordinatorOf(topicId);
        }
    }

    /**
     * A member's shards.
     *
     * @param generation rises whenever they change
     * @param starts where to start in each shard that the member has not held without a break since the generation it gave
     */
    record Assigned(long generation, List<Integer> shards, Map<Integer, Long> starts) implements Reply {}

    record Renewed(Standing standing) implements Reply {
        public enum Standing {
            /** The member holds what it should. */
            SETTLED,
            /** Its lease is renewed, and a sync would change its shards. */
            DUE,
            /** It is no member any more. */
            LOST
        }
    }

    record Done() implements Reply {}

    record Moved(List<OffsetMove> shards) implements Reply {}

    record Groups(List<GroupStatus> groups) implements Reply {}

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

    /** Names a broker of the cluster, so that a client can outlive those that it began with. */
    record Member(int brokerId, String url) implements Message {}
}
