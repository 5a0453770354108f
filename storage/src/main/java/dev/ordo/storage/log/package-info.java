/**
 * The committed records of one shard, in segments that are each a Chronicle Queue. Read
 * {@link dev.ordo.storage.log.ShardLog} first.
 *
 * <p>The shard's apply thread appends, a checkpoint thread forces and reclaims, a copier thread stages, and any thread reads. Only
 * {@code SegmentWriter} touches Chronicle's mapping. Readers use plain file reads, so no close can pull memory from
 * under them.
 *
 * <p>A read that fails, or a {@link dev.ordo.storage.log.Scrub}, has its segment surveyed for gaps. A peer's copy of a gap goes
 * into {@link dev.ordo.storage.log.Patches}, and {@code LogContent} reads from whichever copy is intact.
 */
@NullMarked
package dev.ordo.storage.log;

import org.jspecify.annotations.NullMarked;
