/**
 * The data directory of a stopped broker, or a backup, by the names that its users know. It runs on its caller's thread and changes no
 * file. Read {@link dev.ordo.broker.inspect.DataInspection} first.
 */
@NullMarked
package dev.ordo.broker.inspect;

import org.jspecify.annotations.NullMarked;
