package dev.ordo.protocol;

/** The bounds in force on how a topic's shards merge appends. */
public record BatchSettings(int lingerMs, int maxRecords, int maxBytes) {}
