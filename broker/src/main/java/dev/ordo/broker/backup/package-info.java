/**
 * Makes a backup of a broker, and a data directory from backups or from the brokers that survived. Each operation runs on its
 * caller's thread, changes none of its sources, and leaves its result whole or not at all. Read {@link
 * dev.ordo.broker.backup.Backup} first, and then {@link dev.ordo.broker.backup.Recovery}.
 */
@NullMarked
package dev.ordo.broker.backup;

import org.jspecify.annotations.NullMarked;
