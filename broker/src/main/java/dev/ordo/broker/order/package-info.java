/**
 * One order over several shards. The shards make records durable, and a <i>sequencer</i>, which is one more Raft group,
 * agrees on {@link dev.ordo.broker.order.Cut}s: how long each shard is. Read that class first, then {@link
 * dev.ordo.broker.order.SequencedShard} for appends and {@link dev.ordo.broker.order.MergedReads} for reads.
 *
 * <p>A <i>shard offset</i> counts one shard's records, and never reaches a client. Any thread may call these classes.
 */
@NullMarked
package dev.ordo.broker.order;

import org.jspecify.annotations.NullMarked;
