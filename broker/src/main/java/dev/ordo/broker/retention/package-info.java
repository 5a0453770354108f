/**
 * Retention by age and size. A shard's leader decides how far to trim, and proposes that like any client's trim, so every
 * replica drops the same records. Read {@link dev.ordo.broker.retention.RetentionKeeper} first: its one thread runs all of
 * this, and may wait for the disk and for peers.
 */
@NullMarked
package dev.ordo.broker.retention;

import org.jspecify.annotations.NullMarked;
