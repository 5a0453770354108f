/**
 * The Raft entries and votes of every group on a broker, in one sequence of writes, so that one fsync serves them all.
 * Read {@link dev.ordo.storage.journal.Journal} and {@link dev.ordo.storage.journal.GroupLog}, then follow a write
 * through {@code GroupCommit} and {@code FrameWriter}.
 *
 * <p>Callers take turns at writing. A group's state changes only when a durable record is applied to it, by the caller
 * whose turn it is or by {@code Recovery}, so memory always equals a replay of the disk. One background thread, the
 * {@code Housekeeper}, prepares files, reclaims them and seals the end.
 */
@NullMarked
package dev.ordo.storage.journal;

import org.jspecify.annotations.NullMarked;
