/**
 * {@code ordo storage}: commands that check, print and copy a broker's files, on the main thread. They know no
 * stored format themselves. Read {@link dev.ordo.ops.storage.StorageCommand} first.
 */
@NullMarked
package dev.ordo.ops.storage;

import org.jspecify.annotations.NullMarked;
