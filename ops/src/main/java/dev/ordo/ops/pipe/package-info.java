/**
 * The verbs that move records: {@code produce} and {@code consume}. They handle bytes, never characters, and on the
 * main thread, but for {@link dev.ordo.ops.pipe.Input} and an atomic append. Read {@link dev.ordo.ops.pipe.ProduceCommand} first.
 */
@NullMarked
package dev.ordo.ops.pipe;

import org.jspecify.annotations.NullMarked;
