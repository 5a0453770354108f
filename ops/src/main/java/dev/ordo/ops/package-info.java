/**
 * The {@code ordo} command. {@link dev.ordo.ops.Main} lists its verbs, which live in the packages below and run on the
 * main thread.
 */
@NullMarked
package dev.ordo.ops;

import org.jspecify.annotations.NullMarked;
