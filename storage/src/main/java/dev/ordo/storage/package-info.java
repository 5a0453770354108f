/**
 * Everything a broker keeps on disk, as opaque bytes. Start with {@link dev.ordo.storage.DataDirectory}; the Raft tail
 * is in {@code journal} and committed records are in {@code log}. Calls run on the caller's thread and block on the
 * disk, except those of {@link dev.ordo.storage.RecentBytes}.
 *
 * <p>Buffers passed in are on the heap and must not change afterwards; their position is never moved. A failed system
 * call is an {@link java.io.UncheckedIOException}, and what an operator must fix is a
 * {@link dev.ordo.storage.StorageException}.
 */
@NullMarked
package dev.ordo.storage;

import org.jspecify.annotations.NullMarked;
