package dev.ordo.client;

import dev.ordo.protocol.Message;

/**
 * A log's bounds, and its fence.
 *
 * @param startOffset the first offset that is kept
 * @param nextOffset the offset that the next record will get
 * @param epoch the writer epoch that appends need, or 0 while no fence is up
 */
public record Tail(long startOffset, long nextOffset, long epoch) {
    static Tail of(Message.Bounds bounds) {
        return new Tail(bounds.startOffset(), bounds.nextOffset(), bounds.epoch());
    }
}
