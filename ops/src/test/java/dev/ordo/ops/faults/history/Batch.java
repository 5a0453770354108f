package dev.ordo.ops.faults.history;

/** Records for one log, with consecutive ids. */
public record Batch(Log log, int firstId, int count) {}
