package dev.ordo.client;

/**
 * A log's state just after its fence was raised or lifted.
 *
 * @param epoch what appends now need, or 0 if the fence was lifted. No log has the same epoch twice
 * @param nextOffset the tail at that moment. All that earlier writers wrote lies before it
 */
public record Fence(long epoch, long nextOffset) {}
