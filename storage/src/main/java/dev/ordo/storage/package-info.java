/** The journal, shard logs, checkpoint files and the data directory. */
@NullMarked
package dev.ordo.storage;

import org.jspecify.annotations.NullMarked;
