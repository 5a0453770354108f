/**
 * File operations that the rest of the storage module shares; not for other modules. Any thread may call them, and an
 * interrupt never aborts one. Read {@link dev.ordo.storage.file.Disk} first, and {@link dev.ordo.storage.file.Room} for what
 * happens on a full disk.
 */
@NullMarked
package dev.ordo.storage.file;

import org.jspecify.annotations.NullMarked;
