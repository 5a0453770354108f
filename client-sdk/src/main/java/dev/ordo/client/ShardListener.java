package dev.ordo.client;

import java.util.Set;

/** Hears which shards a {@link Consumer} gains and loses. It runs inside {@code poll} and {@code close}, on their thread. */
public interface ShardListener {
    /** Called before any record of these shards is returned. They start at their committed offsets. */
    default void gained(Set<Integer> shards) {}

    /** Another member may be reading these shards already, so it is too late to commit them. */
    default void lost(Set<Integer> shards) {}
}
