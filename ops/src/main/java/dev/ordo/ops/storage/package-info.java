/**
 * {@code ordo storage}: commands that look into the data directory of a stopped broker, on the main thread. They know no
 * stored format themselves. Read {@link dev.ordo.ops.storage.StorageCommand} first.
 */
@NullMarked
package dev.ordo.ops.storage;

import org.jspecify.annotations.NullMarked;
