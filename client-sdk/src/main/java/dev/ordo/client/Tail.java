package dev.ordo.client;

/** A log's records have the offsets from {@code startOffset} up to, but not including, {@code nextOffset}. */
public record Tail(long startOffset, long nextOffset) {}
