/**
 * One replica of one shard: what its Raft entries mean, how appends become entries, and how it is read.
 *
 * <p>Read {@link dev.ordo.broker.shard.ShardReplica} first. {@code ShardState} and what it holds belong to the
 * group's apply thread; everything else may be used from any thread and never blocks.
 */
@NullMarked
package dev.ordo.broker.shard;

import org.jspecify.annotations.NullMarked;
