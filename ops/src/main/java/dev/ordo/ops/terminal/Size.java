package dev.ordo.ops.terminal;

/** The type of an option that takes a size, such as {@code 10GiB}. */
public record Size(long bytes) {}
