/**
 * What all verbs share: exit codes, one-line errors, logging, tables and the options that reach a cluster. Read {@link
 * dev.ordo.ops.terminal.Terminal} first. Everything runs on the main thread.
 */
@NullMarked
package dev.ordo.ops.terminal;

import org.jspecify.annotations.NullMarked;
